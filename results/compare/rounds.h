#pragma once

// What a measurement's samples amount to. Samples from one process share its luck in memory
// placement and scheduling, so only rounds count as independent.

#include "model/result/result.h"

namespace gpuvet {

/// The median time of each round.
std::vector<double> round_times(const Measurement& measurement);

LogSummary summarise_rounds(const Measurement& measurement);

/// Of each round's time over that of the control just before it.
LogSummary summarise_over_control(const Measurement& measurement, const Run& run);

/// For two that were interleaved: each round's median ratio of neighbouring samples.
std::vector<double> round_ratios(const Measurement& before, const Measurement& after);

/// True if another process was on the device during any sample.
bool was_busy(const Measurement& measurement);

/// True if most samples were throttled.
bool is_mostly_throttled(const Measurement& measurement);

/// Why the times say nothing of the software; empty if they do.
std::string_view doubt_about(const Measurement& measurement);

/// Whether most samples include launches that were meant to be kept out.
bool has_launches_timed(const Measurement& measurement);

/// Rounds below this number give too wide an interval for most verdicts.
inline constexpr int fewest_rounds = 5;

bool has_few_rounds(const Measurement& measurement);

/// True if --time-limit left any timing with fewer rounds than that.
bool is_cut_short(const Result& result);

/// Such as "steady-state, normal inputs made on the device". Equal only for like methods.
std::string method_of(const Measurement& measurement);

/// The share of the timed calls whose whole output was checked; nothing if that is not recorded.
std::optional<double> checked_share(const Measurement& measurement);

/// Equal for two measurements only if their times may be compared.
std::string work_of(const Measurement& measurement);

/// How far the true time may lie from the estimate, at 99% confidence. Nothing for one round.
std::optional<double> precision_percent(const Measurement& measurement);

}  // namespace gpuvet
