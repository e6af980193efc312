#include "results/report/prometheus/exposition.h"

#include <chrono>
#include <cmath>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/sequences.h"

namespace gpuvet::prometheus {
namespace {

std::string escape_label(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""), "\n",
                     "\\n");
}

/// Prometheus takes an empty label for an absent one.
std::string format_labels(const Labels& labels) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : labels) {
    if (!value.empty()) {
      pairs.push_back(fmt::format("{}=\"{}\"", name, escape_label(value)));
    }
  }
  return pairs.empty() ? "" : '{' + join(pairs, ",") + '}';
}

/// The seconds by which "Z" or a zone such as "+05:30" is ahead of UTC.
std::optional<std::int64_t> zone_offset(std::string_view zone) {
  if (zone == "Z") {
    return 0;
  }
  if (zone.size() != 6 || zone[3] != ':') {
    return std::nullopt;
  }
  const std::optional<std::int64_t> hours = parse_integer(zone.substr(1, 2));
  const std::optional<std::int64_t> minutes = parse_integer(zone.substr(4));
  return hours && minutes ? std::optional((zone[0] == '-' ? -60 : 60) * (*hours * 60 + *minutes))
                          : std::nullopt;
}

}  // namespace

void Exposition::add(std::string_view name, std::string_view help, const Labels& labels,
                     std::optional<double> value) {
  if (!value || !std::isfinite(*value)) {
    return;
  }
  Gauge& gauge = find_or_add(gauges_, [&](const Gauge& one) { return one.name == name; });
  if (gauge.name.empty()) {
    gauge.name = name;
    gauge.lines = fmt::format("# HELP gpuvet_{0} {1}\n# TYPE gpuvet_{0} gauge\n", name, help);
  }
  if (const std::string series = format_labels(with(labels, common_));
      gauge.series.insert(series).second) {
    gauge.lines += fmt::format("gpuvet_{}{} {:.12g}\n", name, series, *value);
  }
}

std::string Exposition::text() const {
  return join(transformed(gauges_, &Gauge::lines), "");
}

std::optional<double> unix_time(const std::string& iso_date) {
  constexpr std::size_t end_of_seconds = std::string_view("2026-01-31T14:05:00").size();
  std::tm time{};
  std::istringstream input(iso_date);
  input >> std::get_time(&time, "%Y-%m-%dT%H:%M:%S");
  const std::size_t zone = iso_date.find_first_of("Z+-", end_of_seconds);
  const std::optional<std::int64_t> offset =
      zone != std::string::npos ? zone_offset(iso_date.substr(zone)) : std::nullopt;
  if (input.fail() || !offset) {
    return std::nullopt;
  }
  namespace chrono = std::chrono;
  const chrono::sys_seconds local =
      chrono::sys_days(chrono::year(time.tm_year + 1900) / (time.tm_mon + 1) / time.tm_mday) +
      chrono::hours(time.tm_hour) + chrono::minutes(time.tm_min) + chrono::seconds(time.tm_sec);
  return static_cast<double>(local.time_since_epoch().count() - *offset);
}

}  // namespace gpuvet::prometheus
