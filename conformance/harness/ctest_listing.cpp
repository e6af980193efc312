#include "conformance/harness/ctest_listing.h"

#include <algorithm>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "conformance/harness/case_selection.h"
#include "worker/registry.h"

namespace gpuvet::conformance {
namespace {

/// CTest prints every skipped test, so a suite that cannot apply gets no test.
bool has_ctest_test(const Target& target, const std::string& suite) {
  const bool has_driver_api = descriptor_of(target.platform).loads_images();
  return std::ranges::count(inapplicable_suites(target), suite) == 0 &&
         (has_driver_api || suite != "driver");
}

/// All default targets. If GPUVET_TARGET is set, the targets that it names instead, plus those of
/// any required platform that it leaves out.
std::vector<TargetSpec> ctest_targets(const RunConfig& config) {
  std::vector<TargetSpec> named;
  named.reserve(config.targets.size());
  for (const std::string& text : config.targets) {
    named.push_back(parse_target(text, target_names()));
  }
  std::vector<TargetSpec> targets = named;
  const auto platform_of = [](const TargetSpec& spec) { return target_named(spec.name).platform; };
  for (const Target& target : all_targets()) {
    const bool omitted = required_devices(config.requirements(), target.platform) > 0 &&
                         std::ranges::count(named, target.platform, platform_of) == 0;
    if (!target.only_when_named && (named.empty() || omitted)) {
      targets.push_back({target.name});
    }
  }
  return targets;
}

}  // namespace

void print_ctest_suites(const RunConfig& config) {
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  const char* const need = config.targets.empty() ? "optional" : "required";
  for (const TargetSpec& spec : ctest_targets(config)) {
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
