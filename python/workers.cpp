// All three workers as one library, which the user's interpreter loads to run a Python target.

#include <string_view>

#include "bench/bench_main.h"
#include "conformance/conformance_main.h"
#include "core/os/host.h"
#include "loaders/python/host.h"
#include "worker/probe.h"

/// Runs the worker named `program`, and returns its exit code.
extern "C" [[gnu::visibility("default")]] int gpuvet_run_worker(const gpuvet::python::Host* host,
                                                                const char* prefix,
                                                                const char* program, int argc,
                                                                char** argv) {
  using namespace gpuvet;
  python::host = host;
  set_install_prefix(prefix);
  const std::string_view name = program;
  return name == "gpuvet-conformance" ? conformance_main(argc, argv)
         : name == "gpuvet-bench"     ? bench_main(argc, argv)
                                      : probe_main(argc, argv);
}
