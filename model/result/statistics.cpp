#include "model/result/statistics.h"

#include <algorithm>
#include <cmath>

#include <boost/math/distributions/students_t.hpp>

namespace gpuvet {
namespace {

Interval students_interval(double ratio, double standard_error, double freedom, double error_rate) {
  const double t = quantile(complement(boost::math::students_t(freedom), error_rate / 2));
  const double spread = std::exp(t * standard_error);
  return {ratio / spread, ratio * spread};
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double outlier_distance(std::vector<double> values, double error_rate) {
  // For normal data, the median absolute deviation is 0.6745 standard deviations, and its
  // efficiency as an estimator is 37%.
  constexpr double deviation_share = 0.6745;
  constexpr double efficiency = 0.37;
  const double middle = median(values);
  const auto count = static_cast<double>(values.size());
  for (double& value : values) {
    value = std::abs(value - middle);
  }
  const boost::math::students_t distribution(efficiency * count);
  return quantile(complement(distribution, error_rate)) * median(values) / deviation_share;
}

LogSummary LogSummary::of(std::span<const double> times) {
  LogSummary summary;
  for (const double time : times) {
    summary.add({.count = 1, .mean = std::log(time)});
  }
  return summary;
}

LogSummary LogSummary::trimmed(std::vector<double> times) {
  if (times.size() < 10) {
    return of(times);
  }
  std::ranges::sort(times);
  const std::size_t cut = times.size() / 5;
  const std::span middle = std::span(times).subspan(cut, times.size() - 2 * cut);
  std::ranges::fill(std::span(times).first(cut), middle.front());
  std::ranges::fill(std::span(times).last(cut), middle.back());
  LogSummary summary = of(middle);
  summary.squared_deviations = of(times).squared_deviations;
  return summary;
}

void LogSummary::add(const LogSummary& other) {
  if (other.count == 0) {
    return;
  }
  const double gap = other.mean - mean;
  const double share = other.count / (count + other.count);
  squared_deviations += other.squared_deviations + gap * gap * count * share;
  mean += gap * share;
  count += other.count;
}

RatioEstimate estimate_ratio(const LogSummary& before, const LogSummary& after, double error_rate) {
  const double ratio = std::exp(after.mean - before.mean);
  if (before.count < 2 || after.count < 2) {
    return {ratio, std::nullopt};
  }
  const double a = before.variance() / before.count;
  const double b = after.variance() / after.count;
  const double share = a + b > 0 ? a / (a + b) : 0;
  const double freedom =
      1 / (share * share / (before.count - 1) + (1 - share) * (1 - share) / (after.count - 1));
  return {ratio, students_interval(ratio, std::sqrt(a + b), freedom, error_rate)};
}

RatioEstimate estimate_mean(const LogSummary& values, double error_rate) {
  const double mean = std::exp(values.mean);
  if (values.count < 2) {
    return {mean, std::nullopt};
  }
  return {mean, students_interval(mean, std::sqrt(values.variance() / values.count),
                                  values.count - 1, error_rate)};
}

}  // namespace gpuvet
