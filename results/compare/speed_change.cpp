#include "results/compare/speed_change.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/result/timing.h"

namespace gpuvet {
namespace {

/// The largest ratio observed between two processes' times on a shared machine, with no change.
constexpr double noise_between_processes = 1.6;
constexpr double max_drift = 1.3;
constexpr double notable_handoff_ratio = 1.25;
/// An upper bound: OpenBLAS at 1024x1024x32 loses the time of three handoffs of its operands.
constexpr double max_handoffs_per_call = 4;

/// The ratio of the control workload's times, `after` over `before`. It is 1 if either has none.
double machine_ratio(const MachineNoise& before, const MachineNoise& after) {
  return before.control.count == 0 || after.control.count == 0
             ? 1
             : std::exp(after.control.mean - before.control.mean);
}

/// How much longer a byte took to move between the CPU's cores in `after`, in nanoseconds. It is 0
/// if that is unknown, or within the noise.
double handoff_change(const Run& before, const Run& after) {
  if (before.handoff_nanoseconds_per_kib.empty() || after.handoff_nanoseconds_per_kib.empty()) {
    return 0;
  }
  const double was = std::exp(LogSummary::trimmed(before.handoff_nanoseconds_per_kib).mean);
  const double now = std::exp(LogSummary::trimmed(after.handoff_nanoseconds_per_kib).mean);
  return std::max(was, now) > notable_handoff_ratio * std::min(was, now) ? (now - was) / 1024 : 0;
}

/// Widens the interval to cover the ratio without that change, assuming that every byte of the
/// operands moves between cores several times in each call.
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

}  // namespace

std::optional<ComparedTimes> ComparedTimes::of(const LogSummary& was, const LogSummary& now) {
  if (was.count == 0 || now.count == 0) {
    return std::nullopt;
  }
  return ComparedTimes{std::exp(was.mean), std::exp(now.mean)};
}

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
  if (run.device().kind != DeviceKind::cpu) {
    return {};
  }
  double variance = 0;
  for (const Measurement& measurement : run.measurements) {
    variance = std::max(variance, summarise_rounds(measurement).variance());
  }
  return {std::min(std::exp(2 * std::sqrt(variance)), max_drift),
          LogSummary::trimmed(run.control_nanoseconds)};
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

ComparisonOptions ComparisonOptions::sharing(double threshold_percent, std::size_t timings,
                                             std::size_t totals) {
  const auto share_of = [&](std::size_t intervals) {
    return overall_error_rate / (totals > 0 ? 2 : 1) /
           static_cast<double>(std::max<std::size_t>(intervals, 1));
  };
  return {.threshold_percent = threshold_percent,
          .case_error_rate = share_of(timings),
          .total_error_rate = share_of(totals)};
}

Estimator choose_estimator(const RunOfResult& before, const RunOfResult& after,
                           const ComparisonOptions& options, std::vector<std::string>& cautions) {
  if (options.interleaved) {
    return [=](const Measurement& was, const Measurement& now, double error_rate) {
      return estimate_mean(LogSummary::trimmed(round_ratios(was, now)), error_rate);
    };
  }
  const auto unpaired = [=](const Measurement& was, const Measurement& now, double error_rate) {
    return estimate_ratio(summarise_rounds(was), summarise_rounds(now), error_rate);
  };
  if (after.result->is_foreign) {
    cautions.push_back(fmt::format(
        "each file is one process, whose repetitions cannot show the noise between processes; a "
        "time with no repetitions is allowed a factor of {}",
        noise_between_processes));
    return [=](const Measurement& was, const Measurement& now, double error_rate) {
      const auto [ratio, interval] = unpaired(was, now, error_rate);
      return RatioEstimate{ratio, interval.value_or(Interval{ratio / noise_between_processes,
                                                             ratio * noise_between_processes})};
    };
  }
  const MachineNoise old_noise = MachineNoise::of(*before.run);
  const MachineNoise new_noise = MachineNoise::of(*after.run);
  if (const double machine = machine_ratio(old_noise, new_noise);
      std::max(machine, 1 / machine) > 1 + options.threshold_percent / 100) {
    cautions.push_back(fmt::format(
        "the machine itself was {}: a fixed workload took x {:.2f}, which the intervals allow for",
        machine > 1 ? "slower" : "faster", machine));
  }
  const double handoff = handoff_change(*before.run, *after.run);
  if (handoff != 0) {
    cautions.push_back(fmt::format("data moved {} between the cores, which the intervals allow for",
                                   handoff > 0 ? "more slowly" : "faster"));
  }
  return [=](const Measurement& was, const Measurement& now, double error_rate) {
    const RatioEstimate time = unpaired(was, now, error_rate);
    const std::optional<Interval> controlled =
        estimate_ratio(summarise_over_control(was, *before.run),
                       summarise_over_control(now, *after.run), error_rate)
            .interval;
    if (!time.interval || !controlled || new_noise.control.count == 0) {
      return allow_for_machine(time, old_noise, new_noise);
    }
    // The control is noisy too, so a change must show both with and without it.
    const Interval both{std::min(time.interval->low, controlled->low),
                        std::max(time.interval->high, controlled->high)};
    return allow_for_handoffs({time.ratio, both}, was, handoff);
  };
}

}  // namespace gpuvet
