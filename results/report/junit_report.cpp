#include <fmt/format.h>

#include "core/text.h"
#include "results/comparison_text.h"
#include "results/report/markup.h"
#include "results/report/standings.h"

namespace gpuvet {
namespace {

std::string test_case(const std::string& suite, const CaseResult& result) {
  const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}")",
                                        escape_markup(suite), escape_markup(result.id));
  if (result.outcome == Outcome::passed) {
    return start + "/>\n";
  }
  // JUnit has no advisory and no known failure, and neither is a pass.
  return fmt::format("{0}><{1} message=\"{2}{3}\">{4}</{1}></testcase>\n", start,
                     result.outcome == Outcome::failed ? "failure" : "skipped",
                     result.outcome == Outcome::advisory ? "advisory: "
                     : result.outcome == Outcome::known  ? "known: "
                                                         : "",
                     escape_markup(first_line(result.message)), escape_markup(result.message));
}

std::string test_suite(const std::string& name, const std::vector<CaseResult>& cases) {
  std::string text = fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n",
      escape_markup(name), cases.size(), count(cases, Outcome::failed),
      cases.size() - count(cases, Outcome::failed) - count(cases, Outcome::passed));
  for (const CaseResult& result : cases) {
    text += test_case(name, result);
  }
  return text + "  </testsuite>\n";
}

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
  std::string suites = test_suite("gpuvet" + stamp, overall);
  for (const Contender& contender : report.lineup.contenders) {
    suites += test_suite(marked_name(contender), all_checks(contender.run));
  }
  if (report.comparison) {
    for (const RunComparison& run : report.comparison->runs) {
      suites +=
          test_suite(fmt::format("{} against its baseline{}", run.label, stamp), gate_cases(run));
    }
  }
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{}</testsuites>\n",
                     suites);
}

}  // namespace gpuvet
