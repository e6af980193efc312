#include <algorithm>

#include "model/result/metrics.h"
#include "model/result/timing.h"
#include "results/report/html/html_parts.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

constexpr double lane_height = 9;
constexpr double band_padding = 6;

double band_height(const ComparisonGroup& group) {
  return 2 * band_padding + lane_height * static_cast<double>(group.columns.size());
}

Axis rate_axis(const ComparisonGroup& group) {
  const auto [unit, scale] = group.unit();
  Extent extent;
  for (const ComparisonGroup::Row& row : group.rows) {
    for (const auto& timing : row.timings) {
      if (timing) {
        extent.include(timing->rate.low / scale);
        extent.include(timing->rate.high / scale);
      }
    }
  }
  return Axis::logarithmic(extent, unit + ", log scale");
}

/// A band for each shape, with a lane for each entry.
std::string plot_by_shape(const Report& report, const ComparisonGroup& group) {
  constexpr double width = 900;
  constexpr double right = width - 24;
  constexpr double top = 24;
  const std::size_t longest =
      std::ranges::max(transformed(group.rows, [](auto& row) { return row.shape.size(); }));
  const double left = std::clamp(7.8 * static_cast<double>(longest) + 24, 140.0, 400.0);
  const Axis axis = rate_axis(group);
  const auto [unit, scale] = group.unit();
  const auto x = [&](double value) { return left + (right - left) * axis.place(value); };
  const double band = band_height(group);

  std::string bands;
  std::string marks;
  double y = top;
  for (const ComparisonGroup::Row& row : group.rows) {
    if ((&row - group.rows.data()) % 2 == 0) {
      bands += fmt::format(R"(<rect class="band" y="{}" width="{}" height="{}"/>)", y, width, band);
    }
    bands += svg_text(left - 12, y + band / 2 + 4, "end", row.shape, "shape");
    for (std::size_t i = 0; i < row.timings.size(); ++i) {
      if (!row.timings[i]) {
        continue;
      }
      const Throughput& rate = row.timings[i]->rate;
      const std::size_t series = group.columns[i].entry;
      const double lane = y + band_padding + lane_height * (static_cast<double>(i) + 0.5);
      const double low = rate.low / scale;
      const double high = rate.high / scale;
      marks += element(
          "g", series_style(series),
          html("<title>{}: {} {} ({} to {})</title>", report.entry_of(group, i).name(),
               format_rate(rate.median / scale), unit, format_rate(low), format_rate(high)) +
              svg_path("range", fmt::format("M{:.1f} {:.1f}H{:.1f}", x(low), lane, x(high))) +
              marker(series, x(rate.median / scale), lane));
    }
    y += band;
  }
  for (const double tick : axis.ticks(16)) {
    bands += svg_path("grid", fmt::format("M{:.1f} {}V{}", x(tick), top, y)) +
             svg_text(x(tick), top - 8, "middle", format_tick(tick)) +
             svg_text(x(tick), y + 16, "middle", format_tick(tick));
  }
  bands += svg_text((left + right) / 2, y + 36, "middle", axis.title());
  return "<figure>" +
         legend_of(report, transformed(group.columns, &ComparisonGroup::Column::entry)) +
         svg_plot(width, y + 42, group.title() + ": throughput by shape", bands + marks,
                  group.work.simulated) +
         "</figure>\n";
}

/// A panel for each entry, with the reference in grey behind it.
std::string plot_by_size(const Report& report, const ComparisonGroup& group) {
  Extent sizes;
  for (const ComparisonGroup::Row& row : group.rows) {
    sizes.include(row.flops);
  }
  const double scale = group.unit().second;
  const Panel::Size size = group.columns.size() > 1 ? Panel::Size::small : Panel::Size::wide;
  const Axis across = Axis::logarithmic(sizes, "FLOP in one call");
  const Axis up = rate_axis(group);
  std::string figures;
  for (std::size_t column = 0; column < group.columns.size(); ++column) {
    Panel panel(report.entry_of(group, column).name(), across, up, size, group.work.simulated);
    std::string behind;
    std::string dots;
    std::string ranges;
    for (const ComparisonGroup::Row& row : group.rows) {
      if (const auto& other = row.timings[group.reference]; other && column != group.reference) {
        behind += fmt::format("M{}h0", panel.at(row.flops, other->rate.median / scale));
      }
      if (const auto& own = row.timings[column]) {
        dots += fmt::format("M{}h0", panel.at(row.flops, own->rate.median / scale));
        ranges += fmt::format("M{}V{:.1f}", panel.at(row.flops, own->rate.low / scale),
                              panel.y(own->rate.high / scale));
      }
    }
    const std::string style = series_style(group.columns[column].entry);
    panel.add(svg_path("dots behind", behind) + svg_path("hairs " + style, ranges) +
              svg_path("dots " + style, dots));
    figures += panel.figure();
  }
  const std::string note = fmt::format("Each dot is a shape. The grey dots are those of {}.",
                                       report.entry_of(group, group.reference).name());
  return (size == Panel::Size::wide ? "" : html_note(note)) + panels(figures, size);
}

}  // namespace

std::string throughput_plot(const Report& report, const ComparisonGroup& group) {
  constexpr double tallest = 1200;  // About a printed page.
  return band_height(group) * static_cast<double>(group.rows.size()) <= tallest
             ? plot_by_shape(report, group)
             : plot_by_size(report, group);
}

}  // namespace gpuvet
