#include "model/result/statistics.h"

#include <algorithm>
#include <cmath>
#include <random>

#include <gtest/gtest.h>

namespace gpuvet::test {
namespace {

std::vector<double> with_logarithms(std::vector<double> values) {
  std::ranges::transform(values, values.begin(), [](double value) { return std::exp(value); });
  return values;
}

LogSummary summary_of(const std::vector<double>& logarithms) {
  return LogSummary::of(with_logarithms(logarithms));
}

RatioEstimate trimmed_mean(const std::vector<double>& values) {
  return estimate_mean(LogSummary::trimmed(values), 0.05);
}

double upper_logarithm(const RatioEstimate& estimate) {
  return std::log(estimate.interval.value_or(Interval{}).high);
}

TEST(Statistics, GivesWelchsIntervalOnLogarithms) {
  // Both variances are 1, and t(0.975, 4) is 2.776445.
  const RatioEstimate estimate = estimate_ratio(summary_of({0, 1, 2}), summary_of({2, 3, 4}), 0.05);
  EXPECT_NEAR(std::log(estimate.ratio), 2, 1e-9);
  EXPECT_NEAR(upper_logarithm(estimate), 2 + 2.776445 * std::sqrt(2.0 / 3), 1e-5);
  // A side with no variance adds no degrees of freedom: t(0.975, 2) is 4.302653.
  EXPECT_NEAR(upper_logarithm(
                  estimate_ratio(summary_of(std::vector(40, 0.0)), summary_of({2, 3, 4}), 0.05)),
              3 + 4.302653 * std::sqrt(1.0 / 3), 1e-5);
  EXPECT_EQ(median({4, 1, 3, 2}), 2.5);
}

TEST(Statistics, SummariesAddUp) {
  LogSummary summary = summary_of({1, 2});
  summary.add(summary_of({3, 4, 10}));
  EXPECT_NEAR(summary.mean, 4, 1e-12);
  EXPECT_NEAR(summary.variance(), 12.5, 1e-12);
}

TEST(Statistics, TheTrimmedMeanIgnoresAnOutlier) {
  // Winsorised, these are 1, 1, 2, 3, 3 twice over, and t(0.975, 5) is 2.570582.
  const RatioEstimate estimate = trimmed_mean(with_logarithms({0, 0, 1, 1, 2, 2, 3, 3, 9, 50}));
  EXPECT_NEAR(upper_logarithm(estimate), 2 + 2.570582 * std::sqrt(8.0 / 30), 1e-5);
  EXPECT_NEAR(std::log(trimmed_mean(with_logarithms({0, 0, 0, 0, 5})).ratio), 1, 1e-9);
}

TEST(Statistics, TheTrimmedIntervalMissesAsOftenAsItSays) {
  std::mt19937_64 random(1);
  std::lognormal_distribution noise(0.0, 0.1);
  int misses = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> ratios(16);
    std::ranges::generate(ratios, [&] { return noise(random); });
    const auto [low, high] = trimmed_mean(ratios).interval.value_or(Interval{});
    misses += low > 1 || high < 1 ? 1 : 0;
  }
  EXPECT_NEAR(misses, 100, 30);
}

}  // namespace
}  // namespace gpuvet::test
