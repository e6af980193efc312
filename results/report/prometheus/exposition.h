#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gpuvet::prometheus {

/// The names must be valid in Prometheus. The values may be any text.
using Labels = std::map<std::string, std::string>;

inline Labels with(Labels labels, const Labels& more) {
  labels.insert(more.begin(), more.end());
  return labels;
}

/// Gauges in Prometheus's text format. It groups the series of each name and never repeats one,
/// because node_exporter would refuse the file.
class Exposition {
 public:
  /// Every series gets the labels in `common`.
  explicit Exposition(Labels common) : common_(std::move(common)) {}

  /// Adds a series to the gauge gpuvet_NAME. Does nothing if `value` is unknown or not finite, or
  /// if the series is already there.
  void add(std::string_view name, std::string_view help, const Labels& labels,
           std::optional<double> value);

  std::string text() const;

 private:
  struct Gauge {
    std::string name;
    std::string lines;
    std::set<std::string> series;
  };

  Labels common_;
  std::vector<Gauge> gauges_;
};

/// Seconds since 1970 for a time such as "2026-01-31T14:05:00.5Z" or "2026-01-31T15:05:00+01:00".
/// Unknown for any other text, including a time with no zone.
std::optional<double> unix_time(const std::string& iso_date);

}  // namespace gpuvet::prometheus
