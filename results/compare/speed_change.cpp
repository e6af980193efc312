#include "results/compare/speed_change.h"

#include <algorithm>
#include <cmath>

#include "model/result/timing.h"

namespace gpuvet {
namespace {

constexpr double max_drift = 1.3;
constexpr double notable_handoff_ratio = 1.25;
/// An upper bound: OpenBLAS at 1024x1024x32 loses the time of three handoffs of its operands.
constexpr double max_handoffs_per_call = 4;

}  // namespace

SpeedVerdict judge(const std::optional<Interval>& time, double threshold_percent) {
  const double slower = 1 + threshold_percent / 100;
  if (time && time->low > slower) {
    return SpeedVerdict::regressed;
  }
  if (time && time->high < 1 / slower) {
    return SpeedVerdict::improved;
  }
  return time && time->low >= 1 / slower && time->high <= slower ? SpeedVerdict::unchanged
                                                                 : SpeedVerdict::inconclusive;
}

MachineNoise MachineNoise::of(const Run& run) {
  if (run.device_stack.device.kind != DeviceKind::cpu) {
    return {};
  }
  double variance = 0;
  for (const Measurement& measurement : run.measurements) {
    variance = std::max(variance, summarise_rounds(measurement).variance());
  }
  return {std::min(std::exp(2 * std::sqrt(variance)), max_drift),
          LogSummary::trimmed(run.control_nanoseconds)};
}

double machine_ratio(const MachineNoise& before, const MachineNoise& after) {
  return before.control.count == 0 || after.control.count == 0
             ? 1
             : std::exp(after.control.mean - before.control.mean);
}

RatioEstimate allow_for_machine(RatioEstimate time, const MachineNoise& before,
                                const MachineNoise& after) {
  if (time.interval) {
    const double drift = std::max(before.drift, after.drift);
    const double machine = machine_ratio(before, after);
    time.interval->low /= drift * std::max(machine, 1.0);
    time.interval->high *= drift / std::min(machine, 1.0);
  }
  return time;
}

double handoff_change(const Run& before, const Run& after) {
  if (before.handoff_nanoseconds_per_kib.empty() || after.handoff_nanoseconds_per_kib.empty()) {
    return 0;
  }
  const double was = std::exp(LogSummary::trimmed(before.handoff_nanoseconds_per_kib).mean);
  const double now = std::exp(LogSummary::trimmed(after.handoff_nanoseconds_per_kib).mean);
  return std::max(was, now) > notable_handoff_ratio * std::min(was, now) ? (now - was) / 1024 : 0;
}

RatioEstimate allow_for_handoffs(RatioEstimate time, const Measurement& before,
                                 double handoff_change) {
  if (time.interval && before.bytes) {
    const double share = max_handoffs_per_call * static_cast<double>(*before.bytes) *
                         handoff_change / std::exp(summarise_rounds(before).mean);
    time.interval->low = std::max(time.interval->low - std::max(share, 0.0), 0.0);
    time.interval->high -= std::min(share, 0.0);
  }
  return time;
}

}  // namespace gpuvet
