#include "results/compare/rounds.h"

#include <algorithm>

#include <fmt/format.h>

namespace gpuvet {
namespace {

using SamplesByRound = std::map<int, std::vector<const Sample*>>;

SamplesByRound by_round(const Measurement& measurement) {
  SamplesByRound rounds;
  for (const Sample& sample : measurement.samples) {
    rounds[sample.round].push_back(&sample);
  }
  return rounds;
}

std::size_t count_flagged(const Measurement& measurement, const char* flag) {
  return std::ranges::count_if(measurement.samples,
                               [&](const Sample& sample) { return sample.has(flag); });
}

std::map<int, double> median_by_round(const Measurement& measurement) {
  std::map<int, double> medians;
  for (const auto& [round, samples] : by_round(measurement)) {
    std::vector<double> times;
    std::ranges::transform(samples, std::back_inserter(times), &Sample::nanoseconds);
    medians[round] = median(std::move(times));
  }
  return medians;
}

}  // namespace

std::vector<double> round_times(const Measurement& measurement) {
  std::vector<double> times;
  std::ranges::transform(median_by_round(measurement), std::back_inserter(times),
                         [](const auto& entry) { return entry.second; });
  return times;
}

LogSummary summarise_over_control(const Measurement& measurement, const Run& run) {
  std::vector<double> shares;
  for (const auto& [round, time] : median_by_round(measurement)) {
    if (round < std::ssize(run.control_nanoseconds)) {
      shares.push_back(time / run.control_nanoseconds[round]);
    }
  }
  return LogSummary::trimmed(shares);
}

LogSummary summarise_rounds(const Measurement& measurement) {
  return measurement.aggregate ? *measurement.aggregate
                               : LogSummary::trimmed(round_times(measurement));
}

std::vector<double> round_ratios(const Measurement& before, const Measurement& after) {
  SamplesByRound others = by_round(after);
  std::vector<double> medians;
  for (const auto& [round, samples] : by_round(before)) {
    const std::vector<const Sample*>& neighbours = others[round];
    std::vector<double> ratios;
    for (std::size_t i = 0; i < std::min(samples.size(), neighbours.size()); ++i) {
      ratios.push_back(neighbours[i]->nanoseconds / samples[i]->nanoseconds);
    }
    if (!ratios.empty()) {
      medians.push_back(median(std::move(ratios)));
    }
  }
  return medians;
}

bool was_busy(const Measurement& measurement) {
  return count_flagged(measurement, sample_flag::busy) > 0;
}

bool is_mostly_throttled(const Measurement& measurement) {
  return 2 * count_flagged(measurement, sample_flag::throttled) > measurement.samples.size();
}

std::string_view doubt_about(const Measurement& measurement) {
  return was_busy(measurement)              ? "another process was on the device"
         : is_mostly_throttled(measurement) ? "the device was throttled"
                                            : "";
}

bool has_launches_timed(const Measurement& measurement) {
  return 2 * count_flagged(measurement, sample_flag::launches_timed) > measurement.samples.size();
}

std::string method_of(const Measurement& measurement) {
  if (measurement.method.empty() || measurement.operands.empty()) {
    return measurement.method;
  }
  return fmt::format("{}, {} inputs made on the {}", measurement.method, measurement.inputs,
                     measurement.operands);
}

std::optional<double> checked_share(const Measurement& measurement) {
  double calls = 0;
  for (const Sample& sample : measurement.samples) {
    calls += static_cast<double>(sample.calls);
  }
  return measurement.checked_calls && calls > 0
             ? std::optional(static_cast<double>(*measurement.checked_calls) / calls)
             : std::nullopt;
}

std::string work_of(const Measurement& measurement) {
  return fmt::format("{} {} {} {} {} {} {}", measurement.check.id, has_launches_timed(measurement),
                     measurement.flops, measurement.timer, measurement.math_mode,
                     measurement.cache_mode, method_of(measurement));
}

bool has_few_rounds(const Measurement& measurement) {
  return !measurement.samples.empty() && measurement.samples.back().round + 1 < fewest_rounds;
}

bool is_cut_short(const Result& result) {
  return result.settings.time_limit_seconds &&
         std::ranges::any_of(result.runs, [&](const Run& run) {
           return std::ranges::any_of(run.measurements, has_few_rounds);
         });
}

std::optional<double> precision_percent(const Measurement& measurement) {
  const auto [mean, interval] = estimate_mean(summarise_rounds(measurement), 0.01);
  return interval ? std::optional(100 * (interval->high / mean - 1)) : std::nullopt;
}

}  // namespace gpuvet
