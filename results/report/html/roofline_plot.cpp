#include <algorithm>

#include "core/lists.h"
#include "model/result/hardware.h"
#include "model/result/id_parsing.h"
#include "model/result/metrics.h"
#include "model/result/modelled_peak.h"
#include "model/result/timing.h"
#include "results/compare/pairing.h"
#include "results/report/html/html_parts.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

/// With more marks than this, each entry gets its own panel.
constexpr std::size_t max_marks = 120;

bool shares_device(const ReportEntry& first, const ReportEntry& second) {
  const DeviceInfo& one = first.run.device();
  const DeviceInfo& other = second.run.device();
  if (first.result().context.host_name != second.result().context.host_name ||
      first.is_simulated() != second.is_simulated() || one.kind != other.kind ||
      !HardwareSpec::of(first.run).matches(HardwareSpec::of(second.run))) {
    return false;
  }
  // Each API gives the CPU a different name.
  return one.kind == DeviceKind::cpu || is_same_card(first.run, second.run) ||
         (one.name == other.name && one.index == other.index);
}

/// The roof in GFLOP/s or GB/s, or 0 if no probe on the entry's device measured it.
double highest_roof(const Report& report, const ReportEntry& entry, const std::string& what) {
  double highest = 0;
  for (const ReportEntry& other : report.entries) {
    if (!shares_device(entry, other)) {
      continue;
    }
    for (const Measurement& probe : other.run.measurements) {
      if (measures_roof(probe, what)) {
        highest = std::max(highest, (probe.flops + probe.bytes_moved()) / median_time(probe));
      }
    }
  }
  return highest;
}

class Roofline {
 public:
  /// Precondition: the entries in `columns` share a device.
  Roofline(const Report& report, const ComparisonGroup& group,
           const std::vector<std::size_t>& columns)
      : report_(report), group_(group), first_(report.entry_of(group, columns.front())) {
    std::tie(unit_, scale_) = group.unit();
    peak_ = highest_roof(report, first_,
                         group.dtype_of_entry.at(group.columns[columns.front()].entry)) /
            scale_;
    bandwidth_ = highest_roof(report, first_, "memory") / scale_;
    is_peak_modelled_ = peak_ == 0;
    is_bandwidth_modelled_ = bandwidth_ == 0;
    for (const std::size_t column : columns) {
      for (const ComparisonGroup::Row& row : group.rows) {
        if (const auto& timing = row.timings[column]; timing && timing->measurement->bytes > 0) {
          const Mark& mark = marks_.emplace_back(
              Mark{group.columns[column].entry, row.flops / timing->measurement->bytes_moved(),
                   timing->rate.median / scale_});
          intensities_.include(mark.intensity);
          rates_.include(mark.rate);
          append_new(entries_, mark.entry);
          raise_modelled_roofs(*timing->measurement, report.entries[mark.entry].run);
        }
      }
    }
    if (peak_ > 0) {
      rates_.include(1.3 * peak_);
    }
  }

  bool has_roof() const { return peak_ > 0 || bandwidth_ > 0; }
  bool is_crowded() const { return marks_.size() > max_marks; }
  std::size_t size() const { return entries_.size(); }

  /// One panel with every entry.
  std::string figure() const {
    Panel panel = frame(first_.run.device().name, Panel::Size::wide);
    for (const Mark& mark : marks_) {
      panel.add(element("g", series_style(mark.entry),
                        marker(mark.entry, panel.x(mark.intensity), panel.y(mark.rate))));
    }
    return panel.figure(legend_of(report_, entries_));
  }

  std::string figure_for_each(Panel::Size size) const {
    std::string figures;
    for (const std::size_t entry : entries_) {
      Panel panel = frame(report_.entries[entry].name(), size);
      std::string dots;
      for (const Mark& mark : marks_) {
        if (mark.entry == entry) {
          dots += fmt::format("M{}h0", panel.at(mark.intensity, mark.rate));
        }
      }
      panel.add(svg_path("dots " + series_style(entry), dots));
      figures += panel.figure();
    }
    return figures;
  }

 private:
  struct Mark {
    std::size_t entry;
    double intensity;
    double rate;
  };

  /// The clock differs between shapes, so the modelled roof is the highest of their peaks.
  void raise_modelled_roofs(const Measurement& gemm, const Run& run) {
    if (is_peak_modelled_) {
      peak_ = std::max(peak_, modelled_gflops(gemm, run).value_or(0) / scale_);
    }
    if (is_bandwidth_modelled_ && bandwidth_ == 0) {
      bandwidth_ = modelled_gigabytes_per_second(run).value_or(0) / scale_;
    }
  }

  std::string describe_roofs() const {
    const bool is_all_modelled = is_peak_modelled_ && is_bandwidth_modelled_;
    const auto roof = [&](double rate, const std::string& unit, bool is_modelled) {
      const char* const origin = is_modelled && !is_all_modelled ? " (modelled)" : "";
      return rate > 0 ? format_rate(rate) + ' ' + unit + origin : "";
    };
    const std::string roofs = comma_list({roof(bandwidth_ * scale_, "GB/s", is_bandwidth_modelled_),
                                          roof(peak_, unit_, is_peak_modelled_)});
    return (is_all_modelled ? "modelled roof: " : "roof: ") + roofs;
  }

  Panel frame(const std::string& caption, Panel::Size size) const {
    Panel panel(caption, Axis::logarithmic(intensities_, "FLOP per byte"),
                Axis::logarithmic(rates_, unit_), size, group_.work.simulated);
    const Axis& x = panel.x_axis();
    const Axis& y = panel.y_axis();
    const double top = peak_ > 0 ? peak_ : y.end();
    const double ridge = std::clamp(bandwidth_ > 0 ? top / bandwidth_ : 0, x.start(), x.end());
    if (const double foot = bandwidth_ > 0 ? std::max(x.start(), y.start() / bandwidth_) : ridge;
        foot < ridge) {
      panel.add(svg_path("roof", fmt::format("M{}L{}", panel.at(foot, foot * bandwidth_),
                                             panel.at(ridge, ridge * bandwidth_))));
    }
    if (peak_ > 0) {
      panel.add(
          svg_path("roof", fmt::format("M{}H{:.1f}", panel.at(ridge, peak_), panel.x(x.end()))));
    }
    panel.add(svg_text(panel.x(x.end()), 11, "end", describe_roofs()));
    return panel;
  }

  const Report& report_;
  const ComparisonGroup& group_;
  const ReportEntry& first_;
  std::string unit_;
  double scale_ = 1;
  double peak_ = 0;
  double bandwidth_ = 0;
  bool is_peak_modelled_ = false;
  bool is_bandwidth_modelled_ = false;
  std::vector<Mark> marks_;
  std::vector<std::size_t> entries_;
  Extent intensities_;
  Extent rates_;
};

std::vector<Roofline> rooflines_of(const Report& report, const ComparisonGroup& group) {
  std::vector<std::vector<std::size_t>> devices;
  for (std::size_t i = 0; i < group.columns.size(); ++i) {
    const auto is_same_device = [&](const auto& columns) {
      return shares_device(report.entry_of(group, columns.front()), report.entry_of(group, i));
    };
    find_or_add(devices, is_same_device).push_back(i);
  }
  std::vector<Roofline> rooflines;
  for (const std::vector<std::size_t>& columns : devices) {
    if (Roofline roofline(report, group, columns); roofline.size() > 0 && roofline.has_roof()) {
      rooflines.push_back(std::move(roofline));
    }
  }
  return rooflines;
}

}  // namespace

std::string roofline_plots(const Report& report) {
  std::string body;
  for (const ComparisonGroup& group : report.groups) {
    const std::vector<Roofline> rooflines = rooflines_of(report, group);
    const bool use_separate_panels =
        rooflines.size() > 2 || std::ranges::any_of(rooflines, &Roofline::is_crowded);
    const Panel::Size size =
        use_separate_panels && group.columns.size() > 1 ? Panel::Size::small : Panel::Size::wide;
    std::string figures;
    for (const Roofline& roofline : rooflines) {
      figures += use_separate_panels ? roofline.figure_for_each(size) : roofline.figure();
    }
    body += with_heading(html("<h3>{}</h3>\n", group.title()), panels(figures, size));
  }
  return with_heading(
      html_note("Each shape's speed against its arithmetic intensity. The roofs are the memory "
                "bandwidth and f32 rate that gpuvet's own probes reached on the device in a tile-* "
                "sweep. A roof that was not measured is the peak of the GPU's model, and is marked "
                "as modelled. With warm caches a shape can exceed the memory roof."),
      body);
}

}  // namespace gpuvet
