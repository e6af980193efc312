#include <algorithm>

#include "results/report/html/html_parts.h"

namespace gpuvet {
namespace {

constexpr double lane_height = 9;
constexpr double band_padding = 6;

double band_height(const ComparisonGroup& contest) {
  return 2 * band_padding + lane_height * static_cast<double>(contest.entrants.size());
}

Axis rate_axis(const ComparisonGroup& contest) {
  const auto [unit, scale] = contest.unit();
  Extent extent;
  for (const ComparisonGroup::Row& row : contest.rows) {
    for (const auto& timing : row.timings) {
      if (timing) {
        extent.include(timing->rate.low / scale);
        extent.include(timing->rate.high / scale);
      }
    }
  }
  return Axis::logarithmic(extent, unit + ", log scale");
}

/// A band for each shape, with a lane for each entrant.
std::string plot_by_shape(const Report& report, const ComparisonGroup& contest) {
  constexpr double width = 900;
  constexpr double right = width - 24;
  constexpr double top = 24;
  const std::size_t longest = std::ranges::max(contest.rows, {}, [](const auto& row) {
                                return row.shape.size();
                              }).shape.size();
  const double left = std::clamp(7.8 * static_cast<double>(longest) + 24, 140.0, 400.0);
  const Axis axis = rate_axis(contest);
  const auto [unit, scale] = contest.unit();
  const auto x = [&](double value) { return left + (right - left) * axis.place(value); };
  const double band = band_height(contest);

  std::string bands;
  std::string marks;
  double y = top;
  for (const ComparisonGroup::Row& row : contest.rows) {
    if ((&row - contest.rows.data()) % 2 == 0) {
      bands += fmt::format(R"(<rect class="band" y="{}" width="{}" height="{}"/>)", y, width, band);
    }
    bands += fmt::format(R"(<text class="shape" x="{}" y="{}" text-anchor="end">{}</text>)",
                         left - 12, y + band / 2 + 4, escape_markup(row.shape));
    for (std::size_t i = 0; i < row.timings.size(); ++i) {
      if (!row.timings[i]) {
        continue;
      }
      const Throughput& rate = row.timings[i]->rate;
      const std::size_t series = contest.entrants[i].contender;
      const double lane = y + band_padding + lane_height * (static_cast<double>(i) + 0.5);
      marks += fmt::format(R"(<g class="{}"><title>{}: {} {} ({} to {})</title>)"
                           R"(<path class="range" d="M{:.1f} {:.1f}H{:.1f}"/>{}</g>)",
                           series_style(series), escape_markup(report.contender(contest, i).name()),
                           format_rate(rate.median / scale), unit, format_rate(rate.low / scale),
                           format_rate(rate.high / scale), x(rate.low / scale), lane,
                           x(rate.high / scale), marker(series, x(rate.median / scale), lane));
    }
    y += band;
  }
  for (const double tick : axis.ticks(16)) {
    bands += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", x(tick), top, y);
    for (const double line : {top - 8, y + 16}) {
      bands += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x(tick),
                           line, format_tick(tick));
    }
  }
  bands += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", (left + right) / 2,
                       y + 36, axis.title());
  std::vector<std::size_t> contenders;
  std::ranges::transform(contest.entrants, std::back_inserter(contenders),
                         &ComparisonGroup::Entrant::contender);
  return "<figure>" + legend_of(report, contenders) +
         picture(width, y + 42, contest.title() + ": throughput by shape", bands + marks,
                 contest.work.simulated) +
         "</figure>\n";
}

/// A panel for each entrant, with the reference behind it.
std::string plot_by_size(const Report& report, const ComparisonGroup& contest) {
  Extent sizes;
  for (const ComparisonGroup::Row& row : contest.rows) {
    sizes.include(row.flops);
  }
  const double scale = contest.unit().second;
  const Panel::Size size = contest.entrants.size() > 1 ? Panel::Size::small : Panel::Size::wide;
  const Axis across = Axis::logarithmic(sizes, "FLOP in one call");
  const Axis up = rate_axis(contest);
  std::string figures;
  for (std::size_t entrant = 0; entrant < contest.entrants.size(); ++entrant) {
    Panel panel(report.contender(contest, entrant).name(), across, up, size,
                contest.work.simulated);
    std::string behind;
    std::string dots;
    std::string ranges;
    for (const ComparisonGroup::Row& row : contest.rows) {
      if (const auto& other = row.timings[contest.reference];
          other && entrant != contest.reference) {
        behind += fmt::format("M{}h0", panel.at(row.flops, other->rate.median / scale));
      }
      if (const auto& own = row.timings[entrant]) {
        dots += fmt::format("M{}h0", panel.at(row.flops, own->rate.median / scale));
        ranges += fmt::format("M{}V{:.1f}", panel.at(row.flops, own->rate.low / scale),
                              panel.y(own->rate.high / scale));
      }
    }
    const std::string style = series_style(contest.entrants[entrant].contender);
    panel.add_path("dots behind", behind);
    panel.add_path("hairs " + style, ranges);
    panel.add_path("dots " + style, dots);
    figures += panel.figure();
  }
  return (size == Panel::Size::wide
              ? ""
              : html("<p class=\"dim\">A dot for each shape. The grey ones are {}'s.</p>\n",
                     report.contender(contest, contest.reference).name())) +
         panels(figures, size);
}

}  // namespace

std::string throughput_plot(const Report& report, const ComparisonGroup& contest) {
  constexpr double tallest = 1200;  // About a printed page.
  if (contest.rows.empty()) {
    return "";
  }
  return band_height(contest) * static_cast<double>(contest.rows.size()) <= tallest
             ? plot_by_shape(report, contest)
             : plot_by_size(report, contest);
}

}  // namespace gpuvet
