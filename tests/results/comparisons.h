#pragma once

#include "results/compare/comparison.h"
#include "results/compare/comparison_text.h"
#include "results/verdict/comparison_issues.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {

/// The sample result, with every time multiplied by `factor`.
inline Result scaled(double factor) {
  Result result = sample_result();
  for (Sample& sample : result.runs[0].measurements[0].samples) {
    sample.nanoseconds *= factor;
  }
  return result;
}

inline Comparison against_sample(const Result& result, double threshold = 5) {
  return compare({sample_result()}, result, {threshold});
}

inline Verdict verdict_on(const Comparison& comparison) {
  return decide(find_issues(comparison), "");
}

inline SpeedVerdict speed_of(const Result& result, double threshold = 5) {
  return against_sample(result, threshold).runs.at(0).speeds.at(0).verdict;
}

/// Like scaled(), with `flag` on every sample.
inline Result flagged(double factor, const char* flag) {
  Result result = scaled(factor);
  for (Sample& sample : result.runs[0].measurements[0].samples) {
    sample.flags = {flag};
  }
  return result;
}

}  // namespace gpuvet::test
