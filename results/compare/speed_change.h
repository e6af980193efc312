#pragma once

// The verdict on one timing. docs/reference/figures.md has the evidence for the figures here.

#include <algorithm>
#include <functional>

#include "model/result/result.h"

namespace gpuvet {

/// The chance that any interval in a comparison misses. It is divided among them (Bonferroni).
inline constexpr double overall_error_rate = 0.05;

/// A gate does not pass unless a slowdown of this size is ruled out.
inline constexpr double max_unresolved_slowdown_percent = 25;

/// The two-sided error rate of a timing's upper bound. It is not divided among the timings: a pass
/// needs every bound to be low, so each further timing makes a false pass less likely.
inline constexpr double upper_bound_error_rate = 0.02;

enum class SpeedVerdict { regressed, improved, unchanged, inconclusive };

constexpr EnumNames<SpeedVerdict, 4> names_of(SpeedVerdict /*tag*/) {
  return {{{SpeedVerdict::regressed, "regressed"},
           {SpeedVerdict::improved, "improved"},
           {SpeedVerdict::unchanged, "unchanged"},
           {SpeedVerdict::inconclusive, "inconclusive"}}};
}

/// Why a timing is inconclusive whatever its interval.
enum class InconclusiveReason {
  none,
  busy,
  old_busy,
  old_throttled,
  launches,
  hardware,
  few_rounds
};

constexpr EnumNames<InconclusiveReason, 7> names_of(InconclusiveReason /*tag*/) {
  return {
      {{InconclusiveReason::none, ""},
       {InconclusiveReason::busy, "another process was on the device"},
       {InconclusiveReason::old_busy, "another process was on the device during the old timing"},
       {InconclusiveReason::old_throttled, "the device was throttled during the old timing"},
       {InconclusiveReason::launches, "only one side's time includes the launches"},
       {InconclusiveReason::hardware, "the hardware differs"},
       {InconclusiveReason::few_rounds, "--time-limit left too few rounds"}}};
}

/// An inflated old time can hide a slowdown, but cannot cause a false one.
constexpr bool inflates_old_time(InconclusiveReason reason) {
  return reason == InconclusiveReason::old_busy || reason == InconclusiveReason::old_throttled;
}

/// The time of one call on each side, in nanoseconds: the geometric mean of the rounds.
struct ComparedTimes {
  double before = 0;
  double after = 0;

  /// Returns nullopt if a side has no round.
  static std::optional<ComparedTimes> of(const LogSummary& was, const LogSummary& now);
};

struct SpeedChange {
  std::string id;
  RatioEstimate time;  // New over old, so above 1 is slower.
  SpeedVerdict verdict = SpeedVerdict::inconclusive;
  InconclusiveReason inconclusive_reason = InconclusiveReason::none;
  std::optional<double> upper_bound;  // Of the ratio, at 99% confidence. Needs two rounds.
  bool newly_throttled = false;
  /// True for a host-timed driver row that a default run adds. Such rows get too few rounds to rule
  /// out a slowdown, so they count only if they show one.
  bool is_supplementary = false;
  std::optional<ComparedTimes> times;  // Absent for a ratio that is derived from other ratios.

  /// True if it is inconclusive, and noise could hide a slowdown too large to pass.
  bool hides_large_slowdown(double threshold_percent) const {
    const double limit = 1 + std::max(threshold_percent, max_unresolved_slowdown_percent) / 100;
    return needs_more_rounds() && !is_supplementary && (!upper_bound || *upper_bound > limit);
  }

  /// True if it is inconclusive only because its interval is too wide.
  bool needs_more_rounds() const {
    return verdict == SpeedVerdict::inconclusive && inconclusive_reason == InconclusiveReason::none;
  }

  bool has_regressed() const { return verdict == SpeedVerdict::regressed; }
  bool is_step() const { return has_regressed() || verdict == SpeedVerdict::improved; }
};

SpeedVerdict judge(const std::optional<Interval>& time, double threshold_percent);

/// How unsteady a CPU was during a run. A shared CPU changes speed for minutes at a time, so all
/// the rounds can be slow together. A GPU run keeps the defaults, because a control workload there
/// would use the driver under test.
struct MachineNoise {
  /// The factor by which the whole run may be off, estimated from the spread between rounds.
  double drift = 1;
  LogSummary control;

  static MachineNoise of(const Run& run);
};

/// For runs with no control time for each round. Widens the interval by the drift, and so that it
/// covers the ratio both with and without the machine's own change.
RatioEstimate allow_for_machine(RatioEstimate time, const MachineNoise& before,
                                const MachineNoise& after);

struct ComparisonOptions {
  double threshold_percent = default_threshold_percent;
  double case_error_rate = overall_error_rate;
  bool interleaved = false;  // True if the two runs' samples alternated, as in `ab`.
  double total_error_rate = overall_error_rate;  // For each of a workload's totals.

  /// Divides overall_error_rate. A workload's totals share half of it, so that their intervals do
  /// not widen with the number of rows.
  static ComparisonOptions sharing(double threshold_percent, std::size_t timings,
                                   std::size_t totals);
};

/// Estimates the ratio of a timing's new time to its old one.
using Estimator =
    std::function<RatioEstimate(const Measurement& was, const Measurement& now, double error_rate)>;

/// Adds to `cautions` if the method needs explaining. The estimator points into both results.
Estimator choose_estimator(const RunOfResult& before, const RunOfResult& after,
                           const ComparisonOptions& options, std::vector<std::string>& cautions);

}  // namespace gpuvet
