#include <algorithm>

#include "core/text/text.h"
#include "results/report/html/html_parts.h"
#include "results/store/history_text.h"
#include "results/terminal/summary.h"

namespace gpuvet {
namespace {

using Points = std::vector<const Series::Point*>;

bool has_timing(const Series::Point& point, std::size_t timing) {
  return timing < point.timings.size() && point.timings[timing].count > 0;
}

Points timed_points(const Series& series) {
  Points points;
  for (const Series::Point& point : series.points) {
    if (std::ranges::any_of(point.timings, [](const LogSummary& one) { return one.count > 0; })) {
      points.push_back(&point);
    }
  }
  return points;
}

/// Each run's speed relative to the first, and the number of timings that all the runs share.
std::pair<std::vector<double>, std::size_t> relative_speeds(const Series& series,
                                                            const Points& points) {
  std::vector<double> speeds(points.size());
  std::size_t common = 0;
  for (std::size_t timing = 0; timing < series.timing_names.size(); ++timing) {
    if (!points.empty() && !series.timing_names[timing].starts_with(roof_prefix) &&
        std::ranges::all_of(points,
                            [&](const auto* point) { return has_timing(*point, timing); })) {
      ++common;
      for (std::size_t i = 0; i < points.size(); ++i) {
        speeds[i] += points.front()->timings[timing].mean - points[i]->timings[timing].mean;
      }
    }
  }
  for (double& speed : speeds) {
    speed = std::exp(speed / static_cast<double>(std::max<std::size_t>(common, 1)));
  }
  return {speeds, common};
}

/// Changes of path and build are listed only if no version changed.
std::string describe_stack_change(const StackFacts& before, const StackFacts& after) {
  const auto versions = [](StackFacts facts) {
    std::erase_if(facts, [](auto& fact) { return fact.second.kind != StackFact::Kind::version; });
    return facts;
  };
  const StackChanges changes = stack_changes(versions(before), versions(after));
  return join((changes.lines.empty() ? stack_changes(before, after) : changes).lines, "; ");
}

/// Draws a line wherever the stack changed, and returns the list of changes.
std::string mark_changes(const Series& series, const Points& points, Panel& panel) {
  constexpr double label_width = 22;
  std::string list;
  std::size_t number = 0;
  double last_label = -HUGE_VAL;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (points[i]->stack == points[i - 1]->stack) {
      continue;
    }
    const auto between = static_cast<double>(i);
    panel.add(
        svg_path("change", fmt::format("M{}V{:.1f}", panel.at(between, panel.y_axis().start()),
                                       panel.y(panel.y_axis().end()))));
    ++number;
    if (panel.x(between) - last_label >= label_width) {
      last_label = panel.x(between);
      panel.add(svg_text(last_label, 11, "middle", std::to_string(number)));
    }
    list += html("<li>{}: {}\n", format_date(points[i]->date),
                 describe_stack_change(series.stacks[points[i - 1]->stack].facts,
                                       series.stacks[points[i]->stack].facts));
  }
  return element("ol", "changes", list);
}

std::string plot_series(const Series& series) {
  const Points points = timed_points(series);
  const auto [speeds, common] = relative_speeds(series, points);
  if (common == 0 || points.front()->date == points.back()->date) {
    return "";
  }
  Extent extent{0.95, 1.05};
  std::ranges::for_each(speeds, [&](double speed) { extent.include(speed); });
  const auto runs = static_cast<double>(points.size());
  Panel panel(
      series.title,
      Axis::bare(runs, fmt::format("{} in order; the geometric mean of the {} that all share",
                                   count_of(points.size(), "run"), count_of(common, "timing"))),
      Axis::linear(extent, "speed relative to the first run"), Panel::Size::wide,
      series.is_simulated);
  const std::string changes = mark_changes(series, points, panel);
  std::string line;
  std::string dots;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::string place = panel.at(static_cast<double>(i) + 0.5, speeds[i]);
    line += (i == 0 ? 'M' : 'L') + place;
    dots += fmt::format("M{}h0", place);
  }
  const double under = panel.y(panel.y_axis().start()) + 16;
  panel.add(svg_path("hairs s0", line) +
            svg_path(points.size() <= 100 ? "dots large s0" : "dots s0", dots) +
            svg_text(panel.x(0), under, "start", format_date(points.front()->date)) +
            svg_text(panel.x(runs), under, "end", format_date(points.back()->date)));
  return panel.figure(changes) +
         html_details(
             "The steps that stand out from the noise",
             html("<pre>{}</pre>", describe(find_steps(series, default_threshold_percent))));
}

}  // namespace

std::string history_plots(const Report& report) {
  std::string figures;
  if (report.results.size() > 1) {
    for (const Series& series : series_by_card(report.results)) {
      figures += plot_series(series);
    }
  }
  return figures;
}

}  // namespace gpuvet
