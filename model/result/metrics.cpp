#include "model/result/metrics.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/result/id_parsing.h"
#include "model/result/modelled_peak.h"
#include "model/result/timing.h"

namespace gpuvet {
namespace metric_table {
namespace {

using namespace metric_output;
using Source = const MetricSource&;
using Value = std::optional<double>;

template <int Decimals>
std::string fixed(double value) {
  return fmt::format("{:.{}f}", value, Decimals);
}

template <double Throughput::* Part>
Value gflops(Source s) {
  return s.measurement.flops > 0 ? Value(throughput_of(s.measurement).*Part) : std::nullopt;
}

Value bandwidth(Source s) {
  const double bytes = s.measurement.bytes_moved();
  return bytes > 0 ? Value(bytes / median_time(s.measurement)) : std::nullopt;
}

Value gflop_per_joule(Source s) {
  const auto joules = s.measurement.readings.find("joules");
  return joules != s.measurement.readings.end() && joules->second > 0 && s.measurement.flops > 0
             ? Value(s.measurement.flops / 1e9 / joules->second)
             : std::nullopt;
}

const Measurement* find_roof(Source s, std::string_view roof) {
  for (const Run& run : s.runs) {
    if (run.label == s.run.label ||
        is_same_uuid(run.device_stack.device.uuid, s.run.device_stack.device.uuid)) {
      for (const Measurement& probe : run.measurements) {
        if (measures_roof(probe, roof)) {
          return &probe;
        }
      }
    }
  }
  return nullptr;
}

double measured_rate(const Measurement& roof) {
  return (roof.flops + roof.bytes_moved()) / median_time(roof);
}

/// The shortest time that the roofs allow, as a percentage of the GEMM's time. The memory roof
/// counts only with cold caches.
double percent_of_roofs(const Measurement& gemm, double peak_gflops, Value gigabytes_per_second) {
  double shortest = gemm.flops / peak_gflops;
  if (gigabytes_per_second && gemm.cache_mode == "cold") {
    shortest = std::max(shortest, gemm.bytes_moved() / *gigabytes_per_second);
  }
  return 100 * (shortest / median_time(gemm));
}

Value measured_bandwidth(Source s) {
  const Measurement* const memory = find_roof(s, "memory");
  return memory != nullptr ? Value(measured_rate(*memory)) : std::nullopt;
}

Value roofline_percent(Source s) {
  const Measurement* const compute = find_roof(s, s.measurement.dtype);
  return compute != nullptr ? Value(percent_of_roofs(s.measurement, measured_rate(*compute),
                                                     measured_bandwidth(s)))
                            : std::nullopt;
}

/// Stands in for roofline_percent where no probe measured the type's roof.
Value modelled_roofline_percent(Source s) {
  const Value peak = modelled_gflops(s.measurement, s.run);
  if (!peak || find_roof(s, s.measurement.dtype) != nullptr) {
    return std::nullopt;
  }
  const Value measured = measured_bandwidth(s);
  return percent_of_roofs(s.measurement, *peak,
                          measured ? measured : modelled_gigabytes_per_second(s.run));
}

// clang-format off
constexpr Metric rows[] = {
    {"rounds", "rounds", gemm_table | csv, fixed<0>,
     [](Source s) { return Value(times_by_round(s.measurement).size()); }},
    {.key = "microseconds", .label = "us", .outputs = gemm_table | probe_table | csv | prometheus,
     .derive = [](Source s) { return Value(median_time(s.measurement) / 1000); },
     .gauge = {"duration_seconds", "The median time of one call.", 1e-6}},
    {"precision_percent", "+/- %", gemm_table, fixed<1>,
     [](Source s) { return precision_percent(s.measurement); }},
    {.key = "gflops", .label = "GFLOP/s", .outputs = gemm_table | probe_table | csv | prometheus,
     .derive = gflops<&Throughput::median>,
     .gauge = {"flops_per_second", "The median rate of arithmetic.", 1e9}},
    {"gflops_low", "GFLOP/s, low", csv, format_rate, gflops<&Throughput::low>},
    {"gflops_high", "GFLOP/s, high", csv, format_rate, gflops<&Throughput::high>},
    {.key = "peak_percent", .label = "% of peak", .outputs = gemm_table | csv | ranking | prometheus,
     .format = format_percent,
     .derive = [](Source s) { return percent_of_peak(s.measurement, s.run); },
     .gauge = {"peak_ratio", "The rate as a share of the GPU's peak at the clock that it ran at.", 0.01}},
    {.key = "gigabytes_per_second", .label = "GB/s",
     .outputs = gemm_table | probe_table | csv | prometheus, .derive = bandwidth,
     .gauge = {"bytes_per_second", "The bytes that a call must move, over its median time.", 1e9}},
    {"roofline_percent", "% of roofline", gemm_table, fixed<0>, roofline_percent},
    {"modelled_roofline_percent", "% of modelled roofline", gemm_table, format_percent,
     modelled_roofline_percent},
    {.key = "picojoules_per_flop", .label = "pJ/FLOP", .outputs = gemm_table | csv | stored,
     .reading = "joules",  // The whole board's energy for one call.
     .convert = [](double joules, const Measurement& m) { return joules * 1e12 / m.flops; }},
    {"checked_share", "% checked", gemm_table | csv, format_share,
     [](Source s) { return checked_share(s.measurement); }},
    // A layer's largest error, as a fraction of the sum of its products' magnitudes.
    {"worst_error", "worst error", gemm_table | csv | stored,
     [](double error) { return fmt::format("{:.1e}", error); }, nullptr, "worst_error"},
    {.key = "gflop_per_joule", .label = "GFLOP/J", .outputs = csv | ranking | prometheus,
     .derive = gflop_per_joule,
     .gauge = {"flops_per_joule", "The work done for each joule that the whole board drew.", 1e9}},
    {"clock_mhz", "MHz", conditions, fixed<0>, nullptr, "clock_mhz"},
    {"temperature_celsius", "C", conditions, fixed<0>, nullptr, "temperature_celsius"},
    {"power_watts", "W", conditions, fixed<0>, nullptr, "power_milliwatts",
     [](double milliwatts, const Measurement&) { return 1e-3 * milliwatts; }},
};
// clang-format on

constexpr bool is_well_formed(const Metric& metric) {
  return metric.reading != nullptr ? metric.outputs == conditions || (metric.outputs & stored) != 0
                                   : (metric.outputs & (conditions | stored)) == 0;
}
static_assert(std::ranges::all_of(rows, is_well_formed), "see metric_output::stored");

constexpr bool has_gauge_if_exported(const Metric& metric) {
  return (metric.outputs & prometheus) == 0 || metric.gauge.name != nullptr;
}
static_assert(std::ranges::all_of(rows, has_gauge_if_exported), "see metric_output::prometheus");

}  // namespace
}  // namespace metric_table

std::string format_rate(double rate) {
  return rate >= 99.95 ? fmt::format("{:.0f}", rate) : fmt::format("{:#.3g}", rate);
}

std::string format_gflops(double flops_per_second) {
  return format_rate(flops_per_second / 1e9) + " GFLOP/s";
}

std::string format_bandwidth(double bytes_per_second) {
  return format_rate(bytes_per_second / 1e9) + " GB/s";
}

std::string format_share(double share) {
  return share > 0 && share < 0.01 ? "<1" : fmt::format("{:.0f}", std::floor(100 * share));
}

std::optional<double> Metric::value(const MetricSource& source) const {
  const Measurement& measurement = source.measurement;
  if (measurement.samples.empty()) {
    return std::nullopt;
  }
  if (derive != nullptr) {
    return derive(source);
  }
  const auto raw = measurement.readings.find(reading);
  const double converted =
      raw != measurement.readings.end() ? convert(raw->second, measurement) : NAN;
  return std::isfinite(converted) ? std::optional(converted) : std::nullopt;
}

std::vector<Metric> metrics_for(unsigned output) {
  std::vector<Metric> found;
  std::ranges::copy_if(metric_table::rows, std::back_inserter(found),
                       [&](const Metric& metric) { return (metric.outputs & output) != 0; });
  return found;
}

std::vector<double> sample_readings(const Measurement& measurement, const char* reading) {
  std::vector<double> values;
  for (const Sample& sample : measurement.samples) {
    if (const auto found = sample.telemetry.find(reading); found != sample.telemetry.end()) {
      values.push_back(found->second);
    }
  }
  return values;
}

void update_readings(Measurement& measurement) {
  measurement.readings.clear();
  for (const Metric& metric : metrics_for(metric_output::stored)) {
    if (const auto values = sample_readings(measurement, metric.reading); !values.empty()) {
      measurement.readings[metric.reading] = median(values);
    }
  }
}

}  // namespace gpuvet
