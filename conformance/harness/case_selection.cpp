#include "conformance/harness/case_selection.h"

#include <gtest/gtest.h>

#include "conformance/harness/channel_listener.h"
#include "core/text/text.h"
#include "core/text/wildcard.h"
#include "model/config/workload_plan.h"

namespace gpuvet::conformance {
namespace {

void exclude_from(std::string& filter, const std::string& pattern) {
  filter += (filter.find('-') == std::string::npos ? '-' : ':') + pattern;
}

/// An empty `only_suite` allows every suite.
std::vector<std::string> matching_ids(const Target& target, const std::string& only_suite,
                                      const std::string& filter) {
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  std::vector<std::string> ids;
  for (int s = 0; s < all.total_test_suite_count(); ++s) {
    const testing::TestSuite& suite = *all.GetTestSuite(s);
    if (!has_suite(target, suite.name())) {
      continue;
    }
    for (int t = 0; t < suite.total_test_count(); ++t) {
      const std::string id = id_of(*suite.GetTestInfo(t));
      if ((only_suite.empty() || only_suite == suite.name()) && matches_filter(filter, id)) {
        ids.push_back(id);
      }
    }
  }
  return ids;
}

}  // namespace

bool has_suite(const Target& target, std::string_view suite) {
  return suite == loader_suite || suite == "device" || suite == workload_suite ||
         target.runs_layers == (suite == layer_suite);
}

std::vector<std::string> inapplicable_suites(const Target& target) {
  std::vector<std::string> suites;
  if (!target.own_kernels) {
    suites.emplace_back("own_kernels");
  }
  if (!target.is_lt) {
    suites.insert(suites.end(), {"algorithms", "epilogues"});
  }
  if (target.own_kernels || !traits_of(target.platform).has_vendor_driver()) {
    suites.emplace_back("extra_types");
  }
  if (target.own_kernels || target.platform != Platform::cuda) {
    suites.emplace_back("errata");
  }
  return suites;
}

std::vector<std::string> select_cases(const Worker& worker) {
  const WorkerTask& task = worker.task();
  std::string& filter = testing::GTEST_FLAG(filter);
  // An inapplicable suite is still listed, and runs if the user names it.
  for (const std::string& suite : inapplicable_suites(worker.target())) {
    if (task.config.suite.empty() && filter.find(suite) == std::string::npos &&
        !testing::GTEST_FLAG(list_tests)) {
      exclude_from(filter, suite + '*');
    }
  }
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int s = 0; s < all.total_test_suite_count() && task.config.suite.empty(); ++s) {
    if (const std::string suite = all.GetTestSuite(s)->name(); !has_suite(worker.target(), suite)) {
      exclude_from(filter, suite + ".*");
    }
  }
  std::vector<std::string> ids =
      worker.plan(matching_ids(worker.target(), task.config.suite, filter));
  // GoogleTest prints its filter, so list every id only when no pattern selects them.
  if (!task.resume_after.empty() || !task.skip.empty() ||
      (!task.config.suite.empty() && filter != "*")) {
    filter = join(ids, ":");
  } else if (!task.config.suite.empty()) {
    filter = task.config.suite + ".*";
  }
  return ids;
}

}  // namespace gpuvet::conformance
