#pragma once

// Times are compared as logarithms, since noise is multiplicative and a change is a ratio.

#include <optional>
#include <span>
#include <vector>

namespace gpuvet {

/// Precondition: not empty.
double median(std::vector<double> values);

/// The distance above the median that a normal value exceeds with probability `error_rate`. It uses
/// the median absolute deviation, which outliers do not inflate. Precondition: three values or
/// more.
double outlier_distance(std::vector<double> values, double error_rate);

/// The mean and spread of the logarithms of independent times.
struct LogSummary {
  double count = 0;
  double mean = 0;
  double squared_deviations = 0;

  /// Precondition: the times are positive.
  static LogSummary of(std::span<const double> times);

  /// Like of(), but drops the highest and lowest fifth, so that outliers have little effect. The
  /// deviations are winsorised, which turns Student's interval into Tukey and McLaughlin's, and
  /// Welch's into Yuen's. With fewer than ten times, none is dropped.
  static LogSummary trimmed(std::vector<double> times);

  /// Pools `other` into this summary.
  void add(const LogSummary& other);
  /// The sample variance, or 0 for fewer than two values.
  double variance() const { return count < 2 ? 0 : squared_deviations / (count - 1); }

  bool operator==(const LogSummary&) const = default;
};

struct Interval {
  double low = 0;
  double high = 0;
};

struct RatioEstimate {
  double ratio = 1;
  std::optional<Interval> interval;  // Unknown if a side has fewer than two values.
};

// Each interval misses the true value with probability `error_rate`.

/// The ratio of geometric means, `after` over `before`, with Welch's interval.
RatioEstimate estimate_ratio(const LogSummary& before, const LogSummary& after, double error_rate);

/// The geometric mean, with Student's interval.
RatioEstimate estimate_mean(const LogSummary& values, double error_rate);

}  // namespace gpuvet
