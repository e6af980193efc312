#pragma once

// The statistics of one measurement. Samples from one process share its memory placement and
// scheduling, so only rounds count as independent. Times are in nanoseconds for one call.

#include "model/result/result.h"

namespace gpuvet {

/// The samples' times by round number, in the order in which they were taken.
std::map<int, std::vector<double>> times_by_round(const Measurement& measurement);

/// The median time of each round.
std::vector<double> round_times(const Measurement& measurement);

/// The median of round_times(). Precondition: the measurement has samples.
double median_time(const Measurement& measurement);

LogSummary summarise_rounds(const Measurement& measurement);

/// Fewer rounds than this give too wide an interval for most verdicts.
inline constexpr int min_rounds = 5;

/// The median in GFLOP/s, with a distribution-free confidence interval of at least 90%.
struct Throughput {
  double median = 0;
  double low = 0;
  double high = 0;
  bool is_confident = true;  // False below min_rounds; low and high are then the extremes.
};

/// Precondition: the measurement has samples.
Throughput throughput_of(const Measurement& measurement);

/// The half-width of the time's 99% confidence interval. Unknown with only one round.
std::optional<double> precision_percent(const Measurement& measurement);

/// The fraction of the timed calls whose whole output was checked, if that was recorded.
std::optional<double> checked_share(const Measurement& measurement);

/// Such as "steady-state, normal inputs made on the device".
std::string method_of(const Measurement& measurement);

}  // namespace gpuvet
