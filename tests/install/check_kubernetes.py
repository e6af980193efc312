"""Checks the Containerfile and the Kubernetes Job. Usage: check_kubernetes.py BIN_FOLDER"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import dockerfile
import kubernetes_validate
import yaml

templates = Path(__file__).parents[2] / "ci/templates"
instructions = {one.cmd: one for one in dockerfile.parse_file(str(templates / "Containerfile"))}
assert set(instructions) <= {name.upper() for name in dockerfile.all_cmds()}
job = yaml.safe_load((templates / "kubernetes.yml").read_text())
kubernetes_validate.validate(job, "1.33", strict=True)

# Each pod's command, on a simulated node. The second node has lost a GPU.
(container,) = job["spec"]["template"]["spec"]["containers"]
with tempfile.TemporaryDirectory() as results:
    path = f"{Path(sys.argv[1]).resolve()}:{os.environ['PATH']}"
    for node, gpus in {"node-a": 8, "node-b": 7}.items():
        fields = {
            "spec.nodeName": node,
            "metadata.labels['batch.kubernetes.io/job-name']": "gpuvet-x",
        }
        variables = {
            one["name"]: fields[one["valueFrom"]["fieldRef"]["fieldPath"]]
            for one in container["env"]
        }
        arguments = [
            re.sub(r"\$\((\w+)\)", r"{\1}", one).format(**variables).replace("/results", results)
            for one in container["args"]
        ]
        machine = ["gpuvet", "sim", "healthy-nvidia", "--set", f"devices={[{}] * gpus}", "--"]
        shorter = ["--target=cublas", "--filter=types.*", "--shape=32x32x32", "--budget=0"]
        command = [*machine, *instructions["ENTRYPOINT"].value, *arguments, *shorter]
        subprocess.run(command, env={"PATH": path, **variables}, capture_output=True, check=False)
    fleet = subprocess.run(
        ["gpuvet", "fleet", f"{results}/gpuvet-x", "--json"],
        env={"PATH": path},
        capture_output=True,
        check=False,
    )
troubles = {(one["node"], one["trouble"]) for one in json.loads(fleet.stdout)["findings"]}
assert troubles == {("node-b", "unusable")}, fleet.stdout.decode()
print("The Job fits Kubernetes's schema, and `gpuvet fleet` finds the node that lost a GPU")
