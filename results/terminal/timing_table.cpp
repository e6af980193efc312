#include "results/terminal/timing_table.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/pairing.h"
#include "results/compare/rounds.h"
#include "results/terminal/throughput.h"

namespace gpuvet {
namespace {

double bytes_in(const Measurement& measurement) {
  return static_cast<double>(measurement.bytes.value_or(0));
}

const Measurement* find_roof(std::string_view what, const Run& run, const std::vector<Run>& runs) {
  for (const Run& other : runs) {
    if (other.label != run.label && !is_same_card(other, run)) {
      continue;
    }
    for (const Measurement& probe : other.measurements) {
      if (probe.is_roof() && probe.check.id.substr(roof_prefix.size()) == what &&
          !probe.samples.empty() && probe.flops + bytes_in(probe) > 0) {
        return &probe;
      }
    }
  }
  return nullptr;
}

/// Rounded down, so that only a whole reads as 100.
std::string format_percent(double share) {
  return share > 0 && share < 0.01 ? "<1" : fmt::format("{:.0f}", std::floor(100 * share));
}

std::string describe_methods(const Run& run) {
  std::vector<std::string> methods;
  for (const Measurement& gemm : run.measurements) {
    if (gemm.is_plain_gemm() && !gemm.samples.empty() && !(gemm.method + gemm.inputs).empty()) {
      append_new(methods, gemm.method.empty()
                              ? fmt::format("an earlier gpuvet's method, on {}", gemm.inputs)
                              : method_of(gemm));
    }
  }
  return join(methods, "; ");
}

std::string describe_checking(const Run& run) {
  std::vector<double> shares;
  for (const Measurement& gemm : run.measurements) {
    if (const std::optional<double> share = checked_share(gemm); share && gemm.is_plain_gemm()) {
      shares.push_back(*share);
    }
  }
  if (shares.empty()) {
    return "";
  }
  const std::string least = format_percent(std::ranges::min(shares));
  const std::string most = format_percent(std::ranges::max(shares));
  return least == most
             ? fmt::format("every element of {}% of the timed calls", most)
             : fmt::format("every element of {}% to {}% of each shape's timed calls", least, most);
}

std::string describe_readings(const std::vector<const Sample*>& samples) {
  std::vector<std::string> parts;
  for (const auto& [name, unit, scale] : {std::tuple{"clock_mhz", "MHz", 1.0},
                                          {"temperature_celsius", "C", 1.0},
                                          {"power_milliwatts", "W", 1e-3}}) {
    std::vector<double> values;
    for (const Sample* sample : samples) {
      if (sample->telemetry.contains(name)) {
        values.push_back(scale * sample->telemetry.at(name));
      }
    }
    if (!values.empty()) {
      const auto [low, high] = std::ranges::minmax(values);
      parts.push_back(low == high ? fmt::format("{:.0f} {}", low, unit)
                                  : fmt::format("{:.0f} to {:.0f} {}", low, high, unit));
    }
  }
  return join(parts, ", ");
}

}  // namespace

std::optional<double> share_of_roofline(const Measurement& gemm, const Run& run,
                                        const std::vector<Run>& runs) {
  const Measurement* const arithmetic = find_roof(gemm.dtype, run, runs);
  if (arithmetic == nullptr || gemm.samples.empty()) {
    return std::nullopt;
  }
  double least = median(round_times(*arithmetic)) * gemm.flops / arithmetic->flops;
  if (const Measurement* memory = find_roof("memory", run, runs);
      memory != nullptr && gemm.cache_mode == "cold") {
    least = std::max(least, median(round_times(*memory)) * bytes_in(gemm) / bytes_in(*memory));
  }
  return least / median(round_times(gemm));
}

std::string describe_algorithms(const Measurement& gemm) {
  std::vector<std::string> parts;
  parts.reserve(gemm.algorithms.size());
  for (const auto& [name, rank, workspace] : gemm.algorithms) {
    parts.push_back(fmt::format(
        "{}{}{}", name, rank > 1 ? fmt::format(" (choice {})", rank) : "",
        workspace > 0 ? ", workspace " + format_bytes(static_cast<double>(workspace)) : ""));
  }
  return join(parts, " or ");
}

std::optional<TextTable> tabulate_timings(const Run& run, const std::vector<Run>& runs) {
  TextTable table{{run.label + (run.device_stack.stack.simulated ? " (simulated)" : ""), "cache",
                   "rounds", "us", "+/- %", "GFLOP/s", "GB/s", "% of roofline", "pJ/FLOP",
                   "% checked", "algorithm"}};
  for (const Measurement& gemm : run.measurements) {
    if (!gemm.is_plain_gemm() || gemm.samples.empty()) {
      continue;
    }
    const std::vector<double> times = round_times(gemm);
    const double nanoseconds = median(times);
    const std::optional<double> precision = precision_percent(gemm);
    const std::optional<double> share = share_of_roofline(gemm, run, runs);
    const std::optional<double> checked = checked_share(gemm);
    table.push_back({gemm.check.id.substr(gemm_prefix.size()), gemm.cache_mode,
                     std::to_string(times.size()), format_rate(nanoseconds / 1000),
                     precision ? fmt::format("{:.1f}", *precision) : "",
                     format_rate(gemm.flops / nanoseconds),
                     gemm.bytes ? format_rate(bytes_in(gemm) / nanoseconds) : "",
                     share ? fmt::format("{:.0f}", 100 * *share) : "",
                     gemm.joules ? format_rate(*gemm.joules * 1e12 / gemm.flops) : "",
                     checked ? format_percent(*checked) : "", describe_algorithms(gemm)});
  }
  return table.size() > 1 ? std::optional(without_empty_columns(std::move(table))) : std::nullopt;
}

std::string describe_setup(const DeviceSetup& setup) {
  std::vector<std::string> parts;
  if (setup.ecc) {
    parts.emplace_back(*setup.ecc ? "ECC on" : "ECC off");
  }
  if (!setup.mig_profile.empty()) {
    parts.push_back("MIG " + setup.mig_profile);
  }
  if (setup.power_limit_milliwatts) {
    parts.push_back(fmt::format("power limit {} W", *setup.power_limit_milliwatts / 1000));
  }
  return join(parts, ", ");
}

std::vector<std::string> describe_conditions(const Run& run) {
  std::vector<const Sample*> samples;
  std::map<std::string, std::size_t> flagged;
  std::vector<std::string> reasons;
  for (const Measurement& measurement : run.measurements) {
    for (const Sample& sample : measurement.samples) {
      samples.push_back(&sample);
      std::ranges::for_each(sample.flags, [&](const std::string& flag) { ++flagged[flag]; });
      for (const std::string& reason : sample.throttle_reasons) {
        append_new(reasons, reason);
      }
    }
  }
  std::vector<std::string> lines;
  const auto add = [&](std::string_view heading, const std::string& text) {
    if (!text.empty()) {
      lines.push_back(fmt::format("{}: {}", heading, text));
    }
  };
  add("setup", describe_setup(run.setup));
  add("method", describe_methods(run));
  add("checked", describe_checking(run));
  add("while timed", describe_readings(samples));
  add("clocks held down by", join(reasons, ", "));
  for (const auto& [flag, total] : flagged) {
    add("flagged " + flag, fmt::format("{} of {}", total, count_of(samples.size(), "sample")));
  }
  return lines;
}

}  // namespace gpuvet
