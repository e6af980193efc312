#include "results/changes/change_report.h"
#include "results/compare/comparison_text.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

Json number_or_null(std::optional<double> value) {
  return value ? Json(*value) : Json();
}

Json speed_json(const SpeedChange& speed, const std::string& name) {
  const std::optional<Interval>& interval = speed.time.interval;
  return {{"id", speed.id},
          {"name", name},
          {"outcome", name_of(speed.verdict)},
          {"old_nanoseconds", speed.times ? Json(speed.times->before) : Json()},
          {"new_nanoseconds", speed.times ? Json(speed.times->after) : Json()},
          {"ratio", speed.time.ratio},
          {"ratio_low", interval ? Json(interval->low) : Json()},
          {"ratio_high", interval ? Json(interval->high) : Json()},
          {"message", name_of(speed.inconclusive_reason)}};
}

Json side_json(const ComparedSide& side) {
  return {{"host", side.host}, {"date", side.date},         {"device", side.device},
          {"uuid", side.uuid}, {"software", side.software}, {"conditions", side.conditions}};
}

Json run_json(const RunComparison& run) {
  Json checks = Json::array();
  for (const CheckChange& change : check_changes) {
    for (const CaseResult& check : run.*change.cases) {
      checks.push_back({{"id", check.id}, {"outcome", change.name}, {"message", check.message}});
    }
  }
  std::map<std::string, std::string> names = row_names(run);
  return {{"target", run.label},
          {"old", side_json(run.before)},
          {"new", side_json(run.after)},
          {"stack_changes", run.stack_changes},
          {"cautions", run.cautions},
          {"checks", checks},
          {"totals", transformed(run.totals,
                                 [](const TotalChange& total) {
                                   return speed_json(total.speed, total.after.part);
                                 })},
          {"timings", transformed(run.speeds, [&](const SpeedChange& speed) {
             return speed_json(speed, names[speed.id]);
           })}};
}

Json series_json(const History& history) {
  const auto version_json = [](const Version& version) -> Json {
    Json stack = Json::object();
    for (const auto& [name, fact] : version.facts) {
      stack[name] = fact.value;
    }
    return {{"software", version.software},
            {"first_date", version.first_date},
            {"stack", stack},
            {"runs", version.runs},
            {"failing_cases", version.failing_cases},
            {"nanoseconds", transformed(version.times, number_or_null)}};
  };
  return {{"simulated", history.is_simulated},
          {"timing_ids", history.timing_names},
          {"versions", transformed(history.versions, version_json)}};
}

Json section_json(const ChangeSection& section) {
  Json json{{"title", section.title}, {"comparisons", transformed(section.runs, run_json)}};
  if (section.series) {
    json["series"] = series_json(*section.series);
  }
  return json;
}

}  // namespace

Json json_changes(const ChangeReport& report) {
  const auto defect_json = [](const Defect& defect) -> Json {
    return {{"headline", defect.headline}, {"evidence", defect.evidence}};
  };
  Json json{{"title", report.title},
            {"threshold_percent", report.threshold_percent},
            {"sections", transformed(report.sections, section_json)},
            {"failures", transformed(report.defects, defect_json)},
            {"left_out", report.notes}};
  if (!report.card_health.empty()) {
    json["card_health"] = report.card_health;
  }
  return json;
}

}  // namespace gpuvet
