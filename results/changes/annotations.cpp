#include "results/changes/annotations.h"

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/sequences.h"
#include "results/workload/labels.h"

namespace gpuvet {
namespace {

Annotation defect_annotation(const Defect& defect) {
  return {defect.headline, defect.evidence};
}

std::vector<std::string> regression_lines(const RunComparison& run) {
  constexpr std::size_t lines_shown = 20;
  std::vector<std::string> lines;
  for (const SpeedChange& speed : run.totals_and_speeds()) {
    if (speed.has_regressed()) {
      lines.push_back(fmt::format("{} {}", short_id(speed.id), describe_change(speed)));
    }
  }
  for (const CheckChange& change : check_changes) {
    for (const CaseResult& check : run.*change.cases) {
      if (change.is_regression) {
        lines.push_back(fmt::format("{}: {}", short_id(check.id), change.name));
      }
    }
  }
  if (const std::size_t hidden = keep_first(lines, lines_shown); hidden > 0) {
    lines.push_back(fmt::format("and {} more", hidden));
  }
  return lines;
}

}  // namespace

std::vector<Annotation> annotations_of(const Result& result) {
  return transformed(defects_of(result), defect_annotation);
}

std::vector<Annotation> annotations_of(const ChangeReport& report) {
  std::vector<Annotation> annotations = transformed(report.defects, defect_annotation);
  for (const ChangeSection& section : report.sections) {
    for (const RunComparison& run : section.runs) {
      if (const std::vector<std::string> lines = regression_lines(run); !lines.empty()) {
        annotations.push_back({comma_list({run.label + " regressed", section.title}),
                               join(lines, "\n"), report.verdict.has_value()});
      }
    }
  }
  return annotations;
}

std::vector<Annotation> annotations_of(const fleet::Fleet& fleet) {
  return transformed(fleet.anomalies, [](const fleet::Anomaly& anomaly) {
    return Annotation{fmt::format("{}: {}", anomaly.node, name_of(anomaly.kind)), anomaly.detail,
                      anomaly.kind != fleet::AnomalyKind::unjudged};
  });
}

}  // namespace gpuvet
