#pragma once

// The verdict on one timing. docs/comparing.md has the evidence for the figures here.

#include "results/result.h"

namespace gpuvet {

inline constexpr double default_threshold_percent = 5;

/// The chance that any interval of one comparison misses, shared among them (Bonferroni).
inline constexpr double overall_error_rate = 0.05;

enum class SpeedVerdict { regressed, improved, unchanged, inconclusive };

constexpr EnumNames<SpeedVerdict, 4> names_of(SpeedVerdict /*tag*/) {
  return {{{SpeedVerdict::regressed, "regressed"},
           {SpeedVerdict::improved, "improved"},
           {SpeedVerdict::unchanged, "unchanged"},
           {SpeedVerdict::inconclusive, "inconclusive"}}};
}

struct SpeedChange {
  std::string id;
  RatioEstimate time;  // New over old, so above 1 is slower.
  SpeedVerdict verdict = SpeedVerdict::inconclusive;
  std::string doubt;  // Why it is inconclusive whatever the interval.

  bool is_step() const {
    return verdict == SpeedVerdict::regressed || verdict == SpeedVerdict::improved;
  }
};

SpeedVerdict judge(const std::optional<Interval>& time, double threshold_percent);

/// A shared CPU changes speed for minutes at a time, so all the rounds of a run can be slow
/// together. A GPU has neither figure: a control there would share the driver that is being judged.
struct Steadiness {
  /// How far the rounds swing is the evidence of how far the whole run may have moved.
  double drift = 1;
  LogSummary control;

  static Steadiness of(const Run& run);
};

/// The control's time, `after` over `before`; 1 if either has none.
double machine_ratio(const Steadiness& before, const Steadiness& after);

/// Where the rounds cannot be set against their controls: widens the interval by the drift, and to
/// hold the ratio both with and without the machine's own change.
RatioEstimate allow_for_machine(RatioEstimate time, const Steadiness& before,
                                const Steadiness& after);

/// How much longer a byte took to move between the CPU's cores in `after`, in nanoseconds. It is 0
/// if that is unknown, or within the noise.
double handoff_change(const Run& before, const Run& after);

/// Widens the interval to hold the ratio without that change, as if every byte of the operands
/// moved between cores several times in each call.
RatioEstimate allow_for_handoffs(RatioEstimate time, const Measurement& before,
                                 double handoff_change);

}  // namespace gpuvet
