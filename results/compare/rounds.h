#pragma once

// Whether a measurement's rounds can be trusted, and compared with another's.

#include "model/result/timing.h"

namespace gpuvet {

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

/// True if there are samples, and the device was neither busy nor throttled.
inline bool is_usable(const Measurement& measurement) {
  return !measurement.samples.empty() && doubt_about(measurement).empty();
}

/// Whether most samples include launches that were meant to be kept out.
bool has_launches_timed(const Measurement& measurement);

/// True if the measurement has samples, but from fewer than fewest_rounds rounds.
bool has_few_rounds(const Measurement& measurement);

/// True if --time-limit left any timing with fewer rounds than that.
bool is_cut_short(const Result& result);

/// Equal for two measurements only if their times may be compared.
std::string work_of(const Measurement& measurement);

}  // namespace gpuvet
