#include "worker/standalone_task.h"

#include <algorithm>

#include "worker/registry.h"

namespace gpuvet {
namespace {

/// Chooses the first target of a required or pinned platform, or else of a GPU that is present.
std::string default_target(const RunConfig& config) {
  const bool needs_own_kernels = config.sweep_kind() != SweepKind::gemm;
  std::vector<Platform> wanted = config.drivers.pinned_platforms();
  std::ranges::transform(config.requirements(), std::back_inserter(wanted), &Requirement::platform);
  const LoadContext context{current_environment()};
  const auto found = std::ranges::find_if(all_targets(), [&](const Target& target) {
    return target.own_kernels == needs_own_kernels &&
           (wanted.empty() ? has_gpu_nodes(target, context)
                           : std::ranges::count(wanted, target.platform) > 0);
  });
  return found != all_targets().end() ? found->name : needs_own_kernels ? "tile-opencl" : "eigen";
}

}  // namespace

WorkerTask standalone_task(const CommandLine& line) {
  WorkerTask task{line.config, {"eigen"}, line.framework_arguments};
  RunConfig& config = task.config;
  if (config.list_suites) {
    config.drivers = {};  // Listing needs no driver, and each listed test checks the pins itself.
  } else if (config.targets.size() > 1) {
    throw UsageError(
        "several targets are named, but this program runs one: choose it with --target");
  } else {
    task.target = parse_target(
        config.targets.empty() ? default_target(config) : config.targets.front(), target_names());
  }
  if (config.command == Cmd::conformance_worker) {
    task.waivers = load_waivers(config);
  }
  return task;
}

}  // namespace gpuvet
