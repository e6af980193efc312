#include "results/report/junit.h"

#include <fmt/format.h>

#include "core/text.h"
#include "results/report/markup.h"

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

}  // namespace

std::string junit_suite(const std::string& name, const std::vector<CaseResult>& cases) {
  std::string text = fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n",
      escape_markup(name), cases.size(), count(cases, Outcome::failed),
      cases.size() - count(cases, Outcome::failed) - count(cases, Outcome::passed));
  for (const CaseResult& result : cases) {
    text += test_case(name, result);
  }
  return text + "  </testsuite>\n";
}

std::string junit_document(const std::string& suites) {
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{}</testsuites>\n",
                     suites);
}

}  // namespace gpuvet
