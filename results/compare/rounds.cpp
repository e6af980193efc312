#include "results/compare/rounds.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/result/timing.h"

namespace gpuvet {
namespace {

std::size_t count_flagged(const Measurement& measurement, const char* flag) {
  return std::ranges::count_if(measurement.samples,
                               [&](const Sample& sample) { return sample.has(flag); });
}

}  // namespace

LogSummary summarise_over_control(const Measurement& measurement, const Run& run) {
  std::vector<double> shares;
  for (const auto& [round, times] : times_by_round(measurement)) {
    if (round < std::ssize(run.control_nanoseconds)) {
      shares.push_back(median(times) / run.control_nanoseconds[round]);
    }
  }
  return LogSummary::trimmed(shares);
}

std::vector<double> round_ratios(const Measurement& before, const Measurement& after) {
  auto after_rounds = times_by_round(after);
  std::vector<double> medians;
  for (const auto& [round, old_times] : times_by_round(before)) {
    const std::vector<double>& new_times = after_rounds[round];
    std::vector<double> ratios;
    for (std::size_t i = 0; i < std::min(old_times.size(), new_times.size()); ++i) {
      ratios.push_back(new_times[i] / old_times[i]);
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

std::string_view describe_interference(const Measurement& measurement) {
  return was_busy(measurement)              ? "another process was on the device"
         : is_mostly_throttled(measurement) ? "the device was throttled"
                                            : "";
}

bool has_launches_timed(const Measurement& measurement) {
  return 2 * count_flagged(measurement, sample_flag::launches_timed) > measurement.samples.size();
}

std::string work_of(const Measurement& measurement) {
  return fmt::format("{} {} {} {} {} {} {}", measurement.check.id, has_launches_timed(measurement),
                     measurement.flops, measurement.timer, measurement.math_mode,
                     measurement.cache_mode, method_of(measurement));
}

bool has_few_rounds(const Measurement& measurement) {
  return !measurement.samples.empty() && measurement.samples.back().round + 1 < min_rounds;
}

bool is_cut_short(const Result& result) {
  return result.settings.time_limit_seconds &&
         std::ranges::any_of(result.runs, [&](const Run& run) {
           return std::ranges::any_of(run.measurements, has_few_rounds);
         });
}

}  // namespace gpuvet
