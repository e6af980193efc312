#include "conformance/gemm/test_case/fitting.h"

#include <set>
#include <utility>

namespace gpuvet::conformance {

bool suits_placement(const GemmTestCase& test, const GemmLimits& limits) {
  if (limits.has_padding) {
    return true;
  }
  const GemmProblem& p = test.problem;
  const auto fills_vectors = [](const MatrixView& view, Number number) {
    return view.extent() * static_cast<std::int64_t>(format_of(number).bytes) % 16 == 0;
  };
  switch (test.placement) {
    case Placement::aligned:
    case Placement::at_start:
    case Placement::shared: return true;
    case Placement::at_end:
      return fills_vectors(p.view_a(), input_of(p.dtype)) &&
             fills_vectors(p.view_b(), input_of(p.dtype)) &&
             fills_vectors(p.view_c(), output_of(p.dtype));
    default: return false;
  }
}

std::vector<GemmTestCase> fit_tests(const std::vector<GemmTestCase>& tests,
                                    const GemmLimits& limits) {
  std::vector<GemmTestCase> fitted;
  std::set<std::string> changed_ids;
  for (const GemmTestCase& test : tests) {
    GemmTestCase candidate = test;
    candidate.problem = limits.fit(test.problem);
    if (!suits_placement(candidate, limits)) {
      candidate.placement = Placement::aligned;
    }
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

std::int64_t thin_out(std::vector<GemmTestCase>& tests, const GemmCapabilities& capabilities,
                      std::size_t count) {
  std::vector<GemmTestCase> applicable;
  for (const GemmTestCase& test : std::exchange(tests, {})) {
    try {
      capabilities.require(test.problem);
      applicable.push_back(test);
    } catch (const NotApplicable&) {
      continue;
    }
  }
  count = std::min(count, applicable.size());
  for (std::size_t i = 1; i <= count; ++i) {
    tests.push_back(applicable[i * applicable.size() / count - 1]);
  }
  return std::ssize(applicable) - std::ssize(tests);
}

}  // namespace gpuvet::conformance
