#include "core/text/junit.h"
#include "core/text/text.h"
#include "results/changes/change_report.h"

namespace gpuvet {
namespace {

junit::TestCase speed_case(const SpeedChange& speed) {
  return {speed.id,
          speed.has_regressed()                         ? junit::Status::failed
          : speed.verdict == SpeedVerdict::inconclusive ? junit::Status::skipped
                                                        : junit::Status::passed,
          describe_change(speed)};
}

std::vector<junit::TestCase> cases_of(const RunComparison& run) {
  std::vector<junit::TestCase> cases;
  std::ranges::transform(run.totals_and_speeds(), std::back_inserter(cases), speed_case);
  for (const CheckChange& change : check_changes) {
    for (const CaseResult& check : run.*change.cases) {
      cases.push_back({check.id,
                       change.is_regression ? junit::Status::failed : junit::Status::passed,
                       check.message, std::string(change.name) + ": "});
    }
  }
  return cases;
}

}  // namespace

std::string junit_changes(const ChangeReport& report) {
  const std::string stamp = report.simulated ? " (simulated)" : "";
  junit::TestSuite overall{report.title + stamp};
  if (report.verdict) {
    const bool has_passed = report.verdict->code == ExitCode::ok;
    overall.cases.push_back(
        {"verdict", has_passed ? junit::Status::passed : junit::Status::failed, report.headline});
  }
  for (const Defect& defect : report.defects) {
    overall.cases.push_back({defect.headline, junit::Status::failed, defect.evidence});
  }
  for (const std::string& note : report.notes) {
    overall.cases.push_back({std::string(first_line(note)), junit::Status::skipped, note});
  }
  std::vector<junit::TestSuite> suites{overall};
  for (const ChangeSection& section : report.sections) {
    if (section.series && section.series->steps.empty()) {
      suites.push_back({section.title, {{"no step shown"}}});
    }
    for (const RunComparison& run : section.runs) {
      // The name of a series already says whether it is simulated.
      suites.push_back(
          {comma_list({run.label, section.title}) + (section.is_step ? "" : stamp), cases_of(run)});
    }
  }
  return junit::to_xml(suites);
}

}  // namespace gpuvet
