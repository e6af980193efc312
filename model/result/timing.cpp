#include "model/result/timing.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace gpuvet {
namespace {

/// How many of `count` sorted values can be dropped from each end while the chance that the true
/// median lies below the rest stays within 5% (the sign test).
std::size_t sign_test_trim(std::size_t count) {
  const auto n = static_cast<double>(count);
  double tail = 0;
  for (std::size_t below = 0;; ++below) {
    const auto i = static_cast<double>(below);
    tail += std::exp(std::lgamma(n + 1) - std::lgamma(i + 1) - std::lgamma(n - i + 1) -
                     n * std::log(2.0));
    if (tail > 0.05) {
      return below > 0 ? below - 1 : 0;
    }
  }
}

}  // namespace

std::map<int, std::vector<double>> times_by_round(const Measurement& measurement) {
  std::map<int, std::vector<double>> rounds;
  for (const Sample& sample : measurement.samples) {
    rounds[sample.round].push_back(sample.nanoseconds);
  }
  return rounds;
}

std::vector<double> round_times(const Measurement& measurement) {
  std::vector<double> medians;
  for (auto& [round, times] : times_by_round(measurement)) {
    medians.push_back(median(std::move(times)));
  }
  return medians;
}

double median_time(const Measurement& measurement) {
  return median(round_times(measurement));
}

LogSummary summarise_rounds(const Measurement& measurement) {
  return measurement.aggregate ? *measurement.aggregate
                               : LogSummary::trimmed(round_times(measurement));
}

Throughput throughput_of(const Measurement& measurement) {
  std::vector<double> times = round_times(measurement);
  std::ranges::sort(times);
  const std::size_t trim = sign_test_trim(times.size());
  return {measurement.flops / median(times), measurement.flops / times[times.size() - 1 - trim],
          measurement.flops / times[trim], std::ssize(times) >= min_rounds};
}

std::optional<double> precision_percent(const Measurement& measurement) {
  const auto [mean, interval] = estimate_mean(summarise_rounds(measurement), 0.01);
  return interval ? std::optional(100 * (interval->high / mean - 1)) : std::nullopt;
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

std::string method_of(const Measurement& measurement) {
  if (measurement.method.empty() || measurement.operands.empty()) {
    return measurement.method;
  }
  return fmt::format("{}, {} inputs made on the {}", measurement.method, measurement.inputs,
                     measurement.operands);
}

}  // namespace gpuvet
