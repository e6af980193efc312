#pragma once

// Whether a measurement's rounds can be trusted, and compared with another's.

#include "model/result/timing.h"

namespace gpuvet {

/// Summarises each round's time divided by the time of the control workload just before it.
LogSummary summarise_over_control(const Measurement& measurement, const Run& run);

/// For interleaved measurements: each round's median ratio of neighbouring samples.
std::vector<double> round_ratios(const Measurement& before, const Measurement& after);

/// True if another process was on the device during any sample.
bool was_busy(const Measurement& measurement);

/// True if most samples were throttled.
bool is_mostly_throttled(const Measurement& measurement);

/// Says that the device was busy or throttled during the measurement. Empty if it was neither.
std::string_view describe_interference(const Measurement& measurement);

/// True if there are samples, and the device was neither busy nor throttled.
inline bool is_usable(const Measurement& measurement) {
  return !measurement.samples.empty() && describe_interference(measurement).empty();
}

/// True if most samples include launch overhead that should have been excluded.
bool has_launches_timed(const Measurement& measurement);

/// True if the measurement has samples, but from fewer than min_rounds rounds.
bool has_few_rounds(const Measurement& measurement);

/// True if --time-limit left any measurement with too few rounds.
bool is_cut_short(const Result& result);

/// A key that is equal for two measurements only if their times are comparable.
std::string work_of(const Measurement& measurement);

}  // namespace gpuvet
