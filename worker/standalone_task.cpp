#include "worker/standalone_task.h"

#include <algorithm>
#include <iostream>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/api/errors.h"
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

/// Replaces a family by its first member. It never goes on to the next, which would let a broken
/// GPU pass on the CPU. A family with no such member stays, and says why when it is loaded.
TargetSpec first_member(const TargetSpec& spec) {
  const Target& target = target_named(spec.name);
  if (!target.find_members) {
    return spec;
  }
  try {
    const std::vector<std::string> members = target.find_members({current_environment(), spec.pin});
    if (std::ranges::count(target_names(), members.front()) == 0) {
      return spec;
    }
    std::cerr << printable(
        fmt::format("note: {} has {}; this program runs only {}, unless --target names another\n",
                    to_string(spec), join(members, ", "), members.front()));
    return {members.front(), spec.pin};
  } catch (const LoadError&) {
    return spec;
  }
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
    task.target = first_member(parse_target(
        config.targets.empty() ? default_target(config) : config.targets.front(), target_names()));
  }
  if (config.command == Cmd::conformance_worker) {
    task.waivers = load_waivers(config);
  }
  return task;
}

}  // namespace gpuvet
