#include <algorithm>

#include "core/text/text.h"
#include "model/result/timing.h"
#include "results/report/html/html_parts.h"

namespace gpuvet {
namespace {

/// The rows of the occupancy sweep that vary one setting.
struct Variation {
  struct Point {
    std::string value;
    std::optional<double> resident_threads;
    double rate;
  };

  std::string name;
  bool is_arithmetic = false;
  std::vector<Point> points;
};

std::vector<Variation> variations_of(const Run& run) {
  std::vector<Variation> variations;
  for (const Measurement& row : run.measurements) {
    const std::vector<std::string> words = split(row.check.id, '/');
    const double work = row.flops > 0 ? row.flops : row.bytes_moved();
    if (words.size() != 3 || !row.occupancy || row.samples.empty() || work < 1) {
      continue;
    }
    if (variations.empty() || variations.back().name != words[1]) {
      variations.push_back({words[1], row.flops > 0});
    }
    const OccupancyRecord& launch = *row.occupancy;
    Variation::Point point{words[2], std::nullopt, work / median_time(row)};
    if (const std::optional<std::int64_t> blocks =
            launch.reported_blocks ? launch.reported_blocks : launch.predicted_blocks) {
      point.resident_threads = static_cast<double>(*blocks) * static_cast<double>(launch.threads);
    }
    variations.back().points.push_back(point);
  }
  return variations;
}

/// OpenCL does not report resident work-groups, so its points are evenly spaced in sweep order.
std::string plot_variation(const Report& report, std::size_t index, const Variation& variation) {
  const ReportEntry& entry = report.entries[index];
  const std::vector<Variation::Point>& points = variation.points;
  const bool has_occupancy = std::ranges::all_of(
      points, [](const Variation::Point& point) { return point.resident_threads.has_value(); });
  const auto across = [&](const Variation::Point& point) {
    return has_occupancy ? *point.resident_threads
                         : static_cast<double>(&point - points.data()) + 0.5;
  };
  Extent threads{0, 0};
  Extent rates{0, 0};
  for (const Variation::Point& point : points) {
    threads.include(across(point));
    rates.include(1.05 * point.rate);
  }
  Panel panel(fmt::format("{}, by {}", entry.name(), variation.name),
              has_occupancy ? Axis::linear(threads, "threads on a multiprocessor")
                            : Axis::bare(static_cast<double>(points.size()), variation.name),
              Axis::linear(rates, variation.is_arithmetic ? "GFLOP/s" : "GB/s"), Panel::Size::small,
              entry.is_simulated());
  for (const Variation::Point& point : points) {
    const double x = panel.x(across(point));
    panel.add(element("g", series_style(index),
                      html("<title>{} {}</title>", variation.name, point.value) +
                          marker(index, x, panel.y(point.rate))));
    if (!has_occupancy && point.value.size() * points.size() <= 28) {
      panel.add(svg_text(x, panel.y(0) + 16, "middle", point.value));
    }
  }
  return panel.figure();
}

}  // namespace

std::string occupancy_plots(const Report& report) {
  std::string figures;
  for (std::size_t i = 0; i < report.entries.size(); ++i) {
    for (const Variation& variation : variations_of(report.entries[i].run)) {
      figures += plot_variation(report, i, variation);
    }
  }
  return with_heading(html_note("gpuvet's own kernels, with one setting varied in each plot."),
                      panels(figures, Panel::Size::small));
}

}  // namespace gpuvet
