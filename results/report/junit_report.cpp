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
         fmt::format("{}: time x {}{}{}", name_of(speed.verdict), format_ratio(speed.time),
                     speed.doubt.empty() ? "" : "; ", speed.doubt)});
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
                                   verdict.reason}};
  for (const UnusableTarget& unusable : report.unusable) {
    const std::string name = to_string(unusable.target);
    overall.push_back({"load " + name, unusable.required ? Outcome::failed : Outcome::skipped,
                       explain(name, unusable.problem)});
  }
  std::string suites = junit_suite("gpuvet" + stamp, overall);
  for (const Contender& contender : report.lineup.contenders) {
    suites += junit_suite(marked_name(contender), all_checks(contender.run));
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
