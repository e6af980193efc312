"""Runs one of gpuvet's workers inside this interpreter. Only gpuvet starts this program."""

import sys

if sys.version_info < (3, 9):
    sys.exit("gpuvet needs Python 3.9 or later, and " + sys.executable + " is older")

from gpuvet._worker import host

if sys.argv[1] == "needs-cpu":
    host.report_if_cpu_is_needed(sys.argv[2])
else:
    sys.exit(host.run_worker(sys.argv[2], sys.argv[3], sys.argv[4:]))
