#include <fmt/format.h>

#include "results/comparison_text.h"
#include "results/report/junit.h"
#include "results/report/standings.h"

namespace gpuvet {
namespace {

std::vector<CaseResult> gate_cases(const RunComparison& run) {
  std::vector<CaseResult> cases;
  for (const SpeedChange& speed : run.speeds) {
    const Outcome outcome = speed.verdict == SpeedVerdict::regressed      ? Outcome::failed
                            : speed.verdict == SpeedVerdict::inconclusive ? Outcome::skipped
                                                                          : Outcome::passed;
    cases.push_back(
        {speed.id, outcome,
         fmt::format("{}, time x {}", describe_verdict(speed), format_ratio(speed.time))});
  }
  for (const CaseResult& check : run.newly_failing) {
    if (check.outcome == Outcome::advisory) {  // A failure is in its own suite already.
      cases.push_back({check.id, Outcome::failed, "it passed in the baseline: " + check.message});
    }
  }
  for (const CaseResult& lost : run.no_longer_run) {
    cases.push_back({lost.id, Outcome::failed, "no longer run: " + lost.message});
  }
  return cases;
}

}  // namespace

std::string junit_report(const Report& report) {
  const Verdict& verdict = report.verdict;
  const std::string stamp = report.is_simulated() ? " (simulated)" : "";
  std::vector<CaseResult> overall{{"verdict",
                                   verdict.code == ExitCode::ok ? Outcome::passed : Outcome::failed,
                                   describe(verdict, report.is_simulated())}};
  for (const UnusableTarget& unusable : report.unusable) {
    const std::string name = to_string(unusable.target);
    overall.push_back(
        {"load " + name,
         unusable.required || unusable.is_finding() ? Outcome::failed : Outcome::skipped,
         explain(name, unusable.problem)});
  }
  std::string suites = junit_suite("gpuvet" + stamp, overall);
  for (const Contender& contender : report.lineup.contenders) {
    std::vector<CaseResult> checks = all_checks(contender.run);
    std::erase_if(checks, [](const CaseResult& check) { return !check.is_applicable(); });
    suites += junit_suite(marked_name(contender), checks);
  }
  if (report.comparison) {
    for (const RunComparison& run : report.comparison->runs) {
      suites +=
          junit_suite(fmt::format("{} against its baseline{}", run.label, stamp), gate_cases(run));
    }
  }
  return junit_document(suites);
}

}  // namespace gpuvet
