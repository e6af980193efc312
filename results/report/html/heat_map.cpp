#include <algorithm>
#include <array>

#include "core/text/text.h"
#include "model/result/metrics.h"
#include "results/report/html/html_parts.h"

namespace gpuvet {
namespace {

/// The ratios at which the colour deepens, on either side of 1.
constexpr std::array heat_steps{1.05, 1.25, 2.0};

std::optional<Speedup> speedup_in(const ComparisonGroup& group, const ComparisonGroup::Row& row,
                                  std::size_t column) {
  const auto& own = row.timings[column];
  const auto& other = row.timings[group.reference];
  return own && other ? std::optional(Speedup::of(own->rate, other->rate)) : std::nullopt;
}

std::string heat_style(const Speedup& speedup) {
  const double size = std::max(speedup.ratio, 1 / speedup.ratio);
  const auto depth = std::ranges::count_if(heat_steps, [&](double step) { return size >= step; });
  return depth == 0 || !speedup.is_significant()
             ? "level"
             : fmt::format("{}{}", speedup.ratio > 1 ? "up" : "down", depth);
}

std::string heat_key() {
  std::string key = "<ul class=\"key\">";
  for (std::size_t depth = heat_steps.size(); depth > 0; --depth) {
    key += fmt::format("<li class=\"down{}\">under {}", depth,
                       format_speedup(1 / heat_steps[depth - 1]));
  }
  key += "<li class=\"level\">equal, or within the noise";
  for (std::size_t depth = 1; depth <= heat_steps.size(); ++depth) {
    key += fmt::format("<li class=\"up{}\">over {}", depth, format_speedup(heat_steps[depth - 1]));
  }
  return key + "</ul>\n";
}

std::string heat_table(const Report& report, const ComparisonGroup& group) {
  const auto [unit, scale] = group.unit();
  std::string rows =
      html("<tr><th>{}M×N×K<th>{} <small>{}</small>", group.work.simulated ? "SIMULATED " : "",
           report.entry_of(group, group.reference).name(), unit);
  for (std::size_t i = 0; i < group.columns.size(); ++i) {
    rows += i == group.reference ? "" : html("<th>{}", report.entry_of(group, i).name());
  }
  for (const ComparisonGroup::Row& row : group.rows) {
    const auto& reference = row.timings[group.reference];
    rows += html("\n<tr><td>{}<td>{}", row.shape,
                 reference ? format_rate(reference->rate.median / scale) : "–");
    for (std::size_t i = 0; i < row.timings.size(); ++i) {
      if (i == group.reference) {
        continue;
      }
      const std::optional<Speedup> speedup = speedup_in(group, row, i);
      rows += speedup ? fmt::format("<td class=\"{}\">{}", heat_style(*speedup),
                                    format_speedup(speedup->ratio))
                      : "<td>–";
    }
  }
  return html_table("numbers heat", rows);
}

/// A strip for each entry, with a thin slice for each shape, the smallest first.
std::string heat_strips(const Report& report, const ComparisonGroup& group) {
  constexpr double width = 900;
  constexpr double strip = 20;
  constexpr double pitch = 40;
  std::vector<const ComparisonGroup::Row*> rows;
  for (const ComparisonGroup::Row& row : group.rows) {
    if (row.timings[group.reference]) {
      rows.push_back(&row);
    }
  }
  std::ranges::stable_sort(rows, {}, &ComparisonGroup::Row::flops);
  const double sliver = width / static_cast<double>(rows.size());
  std::string body;
  double y = 0;
  for (std::size_t i = 0; i < group.columns.size(); ++i) {
    if (i == group.reference) {
      continue;
    }
    y += pitch;
    body += svg_text(0, y - strip - 4, "start", report.entry_of(group, i).name(), "shape");
    std::map<std::string, std::string> paths;
    for (std::size_t place = 0; place < rows.size(); ++place) {
      if (const std::optional<Speedup> speedup = speedup_in(group, *rows[place], i)) {
        paths[heat_style(*speedup)] +=
            fmt::format("M{0:.2f} {1}h{2:.2f}v{3}h-{2:.2f}z", sliver * static_cast<double>(place),
                        y - strip, sliver, strip);
      }
    }
    for (const auto& [style, path] : paths) {
      body += svg_path(style, path);
    }
  }
  body += svg_text(0, y + 18, "start", rows.front()->shape) +
          svg_text(width / 2, y + 18, "middle",
                   count_of(rows.size(), "shape") + ", by FLOP in one call") +
          svg_text(width, y + 18, "end", rows.back()->shape);
  return svg_plot(width, y + 24, group.title() + ": speed-up by shape", body, group.work.simulated);
}

}  // namespace

std::string heat_map(const Report& report, const ComparisonGroup& group) {
  if (group.columns.size() < 2) {
    return "";
  }
  const std::string table = heat_table(report, group);
  const bool is_short = group.rows.size() <= max_listed_shapes;
  return html("<figure><figcaption>Speed against {}</figcaption>\n",
              report.entry_of(group, group.reference).name()) +
         heat_key() + (is_short ? table : heat_strips(report, group)) + "</figure>\n" +
         html_details("The same data as a table", is_short ? "" : table);
}

}  // namespace gpuvet
