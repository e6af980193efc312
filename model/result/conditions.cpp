#include "model/result/conditions.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/metrics.h"
#include "model/result/timing.h"

namespace gpuvet {
namespace {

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
  const std::string least = format_share(std::ranges::min(shares));
  const std::string most = format_share(std::ranges::max(shares));
  return least == most
             ? fmt::format("every element of {}% of the timed calls", most)
             : fmt::format("every element of {}% to {}% of each shape's timed calls", least, most);
}

std::string describe_reading_ranges(const Run& run) {
  std::vector<std::string> parts;
  for (const Metric& metric : metrics_for(metric_output::conditions)) {
    std::vector<double> values;
    for (const Measurement& measurement : run.measurements) {
      for (const double raw : sample_readings(measurement, metric.reading)) {
        values.push_back(metric.convert(raw, measurement));
      }
    }
    if (!values.empty()) {
      const auto [low, high] = std::ranges::minmax(values);
      parts.push_back((low == high ? "" : metric.format(low) + " to ") + metric.format(high) + ' ' +
                      metric.label);
    }
  }
  return join(parts, ", ");
}

}  // namespace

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
  std::size_t samples = 0;
  std::map<std::string, std::size_t> flagged;
  std::vector<std::string> reasons;
  for (const Measurement& measurement : run.measurements) {
    for (const Sample& sample : measurement.samples) {
      ++samples;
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
  add("while timed", describe_reading_ranges(run));
  add("throttled by", join(reasons, ", "));
  for (const auto& [flag, total] : flagged) {
    add("flagged " + flag, fmt::format("{} of {}", total, count_of(samples, "sample")));
  }
  return lines;
}

}  // namespace gpuvet
