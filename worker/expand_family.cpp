#include "worker/expand_family.h"

#include <algorithm>

#include "core/lists.h"
#include "loaders/api/errors.h"
#include "worker/registry.h"

namespace gpuvet {

std::vector<ExpandedMember> expand_family(const TargetSpec& family,
                                          const std::vector<Platform>& demanded,
                                          const DriverSettings& drivers) {
  std::vector<FamilyMember> installed;
  try {
    installed =
        target_named(family.name).find_members({current_environment(), family.pin, drivers});
  } catch (const LoadError&) {
    return {{family.name, family, true}};
  }
  if (target_named(family.name).python) {
    return {{installed.front().name, {installed.front().name, family.pin}, true}};
  }
  std::vector<ExpandedMember> members;
  for (const Target& target : all_targets()) {
    if (target.ggml_role == GgmlRole::gpu && std::ranges::count(demanded, target.platform) > 0) {
      members.push_back({target.name, {target.name, family.pin}, true});
    }
  }
  for (const FamilyMember& member : installed) {
    const std::string& name = member.name;
    if (std::ranges::count(target_names(), name) == 0) {
      members.push_back({name, {family.name, member.file}, true});
    } else if (std::ranges::count(members, name, &ExpandedMember::name) == 0 &&
               (!member.is_disabled || members.empty())) {
      members.push_back({name, {name, family.pin}, target_named(name).ggml_role != GgmlRole::gpu});
    }
  }
  return members;
}

std::vector<Platform> demanded_platforms(const RunConfig& config) {
  std::vector<Platform> platforms = config.drivers.pinned_platforms();
  for (const Requirement& requirement : config.requirements()) {
    append_new(platforms, requirement.platform);
  }
  return platforms;
}

}  // namespace gpuvet
