#pragma once

// Times are compared by their logarithms, since noise scales them and a change is a ratio.

#include <optional>
#include <span>
#include <vector>

namespace gpuvet {

/// Precondition: not empty.
double median(std::vector<double> values);

/// How far above the median of normal values one lies only with probability `error_rate`, judged by
/// their median deviation, which outliers do not widen. Precondition: three values or more.
double outlier_distance(std::vector<double> values, double error_rate);

/// Of the logarithms of some independent times.
struct LogSummary {
  double count = 0;
  double mean = 0;
  double squared_deviations = 0;

  /// Precondition: the times are positive.
  static LogSummary of(std::span<const double> times);

  /// The same without the highest and lowest fifth, so that a few wild times count for little. The
  /// deviations are winsorised, which makes Student's interval Tukey and McLaughlin's, and Welch's
  /// Yuen's. Under ten times, none can be spared.
  static LogSummary trimmed(std::vector<double> times);

  /// Takes in another's times.
  void add(const LogSummary& other);
  /// 0 for fewer than two.
  double variance() const { return count < 2 ? 0 : squared_deviations / (count - 1); }

  bool operator==(const LogSummary&) const = default;
};

struct Interval {
  double low = 0;
  double high = 0;
};

struct RatioEstimate {
  double ratio = 1;
  std::optional<Interval> interval;  // Nothing if a side has fewer than two values.
};

// Each interval misses the true value with probability `error_rate`.

/// The ratio of geometric means, `after` over `before`, with Welch's interval.
RatioEstimate estimate_ratio(const LogSummary& before, const LogSummary& after, double error_rate);

/// The geometric mean, with Student's interval.
RatioEstimate estimate_mean(const LogSummary& values, double error_rate);

}  // namespace gpuvet
