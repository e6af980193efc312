#include "worker/standalone_task.h"

#include <algorithm>
#include <iostream>

#include <fmt/format.h>

#include "core/text/text.h"
#include "worker/expand_family.h"
#include "worker/registry.h"

namespace gpuvet {
namespace {

/// Chooses the first target of a required or pinned platform, or else of a GPU that is present.
std::string default_target(const RunConfig& config) {
  const bool needs_own_kernels = config.sweep_kind() != SweepKind::gemm;
  const std::vector<Platform> wanted = demanded_platforms(config);
  const LoadContext context{current_environment()};
  const auto found = std::ranges::find_if(all_targets(), [&](const Target& target) {
    return target.own_kernels == needs_own_kernels &&
           (wanted.empty() ? has_gpu_nodes(target, context)
                           : std::ranges::count(wanted, target.platform) > 0);
  });
  return found != all_targets().end() ? found->name : needs_own_kernels ? "tile-opencl" : "eigen";
}

/// Replaces a family by its first member. It never goes on to the next, which would let a broken
/// GPU pass on the CPU.
TargetSpec first_member(const TargetSpec& spec, const RunConfig& config) {
  if (!target_named(spec.name).find_members) {
    return spec;
  }
  const std::vector<ExpandedMember> members =
      expand_family(spec, demanded_platforms(config), config.drivers);
  if (members.size() > 1) {
    std::vector<std::string> names;
    std::ranges::transform(members, std::back_inserter(names), &ExpandedMember::name);
    std::cerr << printable(fmt::format(
        "note: {} stands for {}; this program runs only {}, unless --target names another\n",
        to_string(spec), join(names, ", "), names.front()));
  }
  return members.front().target;
}

}  // namespace

WorkerTask standalone_task(const CommandLine& line) {
  WorkerTask task{line.config, placeholder_target(), line.framework_arguments};
  RunConfig& config = task.config;
  if (!config.list_suites) {
    if (config.targets.size() > 1) {
      throw UsageError(
          "several targets are named, but this program runs one: choose it with --target");
    }
    task.target = first_member(
        parse_target(config.targets.empty() ? default_target(config) : config.targets.front(),
                     target_names()),
        config);
  }
  if (config.command == Cmd::conformance_worker) {
    task.waivers = load_waivers(config);
  }
  return task;
}

}  // namespace gpuvet
