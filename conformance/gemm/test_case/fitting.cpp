#include "conformance/gemm/test_case/fitting.h"

#include <set>

namespace gpuvet::conformance {

std::vector<GemmTestCase> fit_tests(const std::vector<GemmTestCase>& tests,
                                    const GemmLimits& limits) {
  std::vector<GemmTestCase> fitted;
  std::set<std::string> changed_ids;
  for (const GemmTestCase& test : tests) {
    GemmTestCase candidate = test;
    candidate.problem = limits.fit(test.problem);
    if (!limits.has_batches && test.problem.batched) {
      continue;
    }
    // Unread inputs are NaN, which only an alpha of 0 ignores.
    const bool reads_nan = test.values == Values::unread && candidate.problem.alpha != 0;
    if (candidate == test || (!reads_nan && incompatibility(candidate).empty() &&
                              changed_ids.insert(id_of(candidate)).second)) {
      fitted.push_back(std::move(candidate));
    }
  }
  return fitted;
}

std::vector<GemmTestCase> sample_of(const std::vector<GemmTestCase>& tests, std::size_t count) {
  count = std::min(count, tests.size());
  std::vector<GemmTestCase> sample;
  for (std::size_t i = 1; i <= count; ++i) {
    sample.push_back(tests[i * tests.size() / count - 1]);
  }
  return sample;
}

}  // namespace gpuvet::conformance
