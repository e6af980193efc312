#include "conformance/harness/ctest_listing.h"

#include <algorithm>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "conformance/harness/case_selection.h"
#include "core/lists.h"
#include "loaders/api/errors.h"
#include "worker/registry.h"

namespace gpuvet::conformance {
namespace {

/// CTest prints every skipped test, so a suite that cannot apply gets no test.
bool has_ctest_test(const Target& target, const std::string& suite) {
  const bool has_driver_api = descriptor_of(target.platform).loads_images();
  return has_suite(target, suite) && std::ranges::count(inapplicable_suites(target), suite) == 0 &&
         (has_driver_api || suite != "driver");
}

struct CtestTarget {
  TargetSpec spec;
  bool is_required;  // If false, its tests are skipped on a machine that lacks its platform.
};

/// The backends of an install that gpuvet can test. If there are none, returns the family itself,
/// whose tests then fail with the diagnostic.
std::vector<CtestTarget> ctest_members(const TargetSpec& family) {
  std::vector<std::string> names;
  try {
    names = target_named(family.name).find_members({current_environment(), family.pin});
  } catch (const LoadError&) {
    names.clear();
  }
  std::vector<CtestTarget> members;
  for (const std::string& name : names) {
    if (std::ranges::count(target_names(), name) > 0) {
      // An install may have backends for hardware that this machine lacks.
      members.push_back({{name, family.pin}, target_named(name).platform == Platform::cpu});
    }
  }
  return members.empty() ? std::vector<CtestTarget>{{family, true}} : members;
}

/// All default targets. If GPUVET_TARGET is set, the targets that it names instead. Either way, a
/// required platform that would have no target gets its own.
std::vector<CtestTarget> ctest_targets(const RunConfig& config) {
  std::vector<CtestTarget> targets;
  std::string install;  // The pin of a family.
  for (const std::string& text : config.targets) {
    const TargetSpec spec = parse_target(text, target_names());
    if (target_named(spec.name).find_members) {
      append_all(targets, ctest_members(spec));
      install = spec.pin;
    } else {
      targets.push_back({spec, true});
    }
  }
  const auto is_left_out = [&](const std::vector<CtestTarget>& listed, Platform platform) {
    return required_devices(config.requirements(), platform) > 0 &&
           std::ranges::none_of(listed, [&](const CtestTarget& one) {
             return target_named(one.spec.name).platform == platform;
           });
  };
  const std::vector<CtestTarget> named = targets;
  for (const Target& target : all_targets()) {
    if (!target.only_when_named && (named.empty() || is_left_out(named, target.platform))) {
      targets.push_back({{target.name}, !named.empty()});
    }
  }
  // Vulkan and SYCL have no default target.
  for (const Target& target : all_targets()) {
    if (target.runs_layers && is_left_out(targets, target.platform)) {
      targets.push_back({{target.name, install}, true});
    }
  }
  return targets;
}

}  // namespace

void print_ctest_suites(const RunConfig& config) {
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (const auto& [spec, is_required] : ctest_targets(config)) {
    const char* const need = is_required ? "required" : "optional";
    const Target& target = target_named(spec.name);
    // The loader suite has a case for each library of this process's target, which may have none.
    if (!target.libraries.empty()) {
      fmt::print("{} {} {}\n", loader_suite, need, to_string(spec));
    }
    for (int s = 0; s < all.total_test_suite_count(); ++s) {
      const std::string suite = all.GetTestSuite(s)->name();
      if (suite != loader_suite && has_ctest_test(target, suite)) {
        fmt::print("{} {} {}\n", suite, need, to_string(spec));
      }
    }
  }
}

}  // namespace gpuvet::conformance
