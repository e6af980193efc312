#include "conformance/harness/ctest_listing.h"

#include <algorithm>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "conformance/harness/case_selection.h"
#include "worker/expand_family.h"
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
  bool from_family = false;
};

/// All default targets. If GPUVET_TARGET is set, the targets that it names instead. Either way, a
/// required platform that would have no target gets its own, and so does a pinned Vulkan driver.
std::vector<CtestTarget> ctest_targets(const RunConfig& config) {
  std::vector<TargetSpec> specs;
  std::vector<Platform> uncovered = demanded_platforms(config);
  for (const std::string& text : config.targets) {
    specs.push_back(parse_target(text, target_names()));
    std::erase(uncovered, target_named(specs.back().name).platform);
  }
  std::vector<CtestTarget> targets;
  for (const TargetSpec& spec : specs) {
    if (!target_named(spec.name).find_members) {
      targets.push_back({spec, true});
      continue;
    }
    for (const ExpandedMember& member : expand_family(spec, uncovered, config.drivers)) {
      targets.push_back({member.target, member.is_required, true});
    }
  }
  const auto lacks = [](const std::vector<CtestTarget>& listed, Platform platform) {
    return std::ranges::none_of(listed, [&](const CtestTarget& one) {
      return target_named(one.spec.name).platform == platform;
    });
  };
  const auto is_required = [&](Platform platform) {
    return required_devices(config.requirements(), platform) > 0;
  };
  const std::vector<CtestTarget> named = targets;
  for (const Target& target : all_targets()) {
    if (!target.only_when_named &&
        (named.empty() || (is_required(target.platform) && lacks(named, target.platform)))) {
      targets.push_back({{target.name}, !named.empty()});
    }
  }
  // Vulkan and SYCL have no default target. Theirs comes from any install that was named.
  const auto ggml = std::ranges::find_if(
      specs, [](const TargetSpec& spec) { return target_named(spec.name).runs_layers; });
  for (const Target& target : all_targets()) {
    if (target.runs_layers && descriptor_of(target.platform).targets.empty() &&
        std::ranges::count(uncovered, target.platform) > 0 && lacks(targets, target.platform)) {
      targets.push_back({{target.name, ggml == specs.end() ? "" : ggml->pin}, true});
    }
  }
  return targets;
}

}  // namespace

void print_ctest_suites(const RunConfig& config) {
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (const CtestTarget& listed : ctest_targets(config)) {
    const Target& target = target_named(listed.spec.name);
    const auto print = [&](std::string_view suite) {
      // llama.cpp gives ggml-cpu the user's layers that ggml-blas declines, such as those of one
      // token.
      const bool may_decline =
          listed.from_family && target.ggml_role == GgmlRole::blas && suite == workload_suite;
      fmt::print("{} {} {}\n", suite, listed.is_required && !may_decline ? "required" : "optional",
                 to_string(listed.spec));
    };
    // The loader suite has a case for each library of this process's target, which may have none.
    if (!target.libraries.empty()) {
      print(loader_suite);
    }
    for (int s = 0; s < all.total_test_suite_count(); ++s) {
      const std::string suite = all.GetTestSuite(s)->name();
      if (suite != loader_suite && has_ctest_test(target, suite)) {
        print(suite);
      }
    }
  }
}

}  // namespace gpuvet::conformance
