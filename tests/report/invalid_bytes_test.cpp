#include "results/report/report.h"
#include "tests/report/timed_runs.h"

namespace gpuvet::test {
namespace {

TEST(InvalidBytes, ReachNoReport) {
  const std::string name = "caf\xe9 \xed\xa0\x80 \ufffe\uffff\u009b\x1b \u00e9\U0001f600";
  gpuvet::Run run = run_with(name, {cube_at(1)});
  run.device_stack.device.name = run.device_stack.stack.kernel_driver = name;
  run.device_stack.stack.libraries[0] = {name, name, name, name, name};
  run.cases = {{name, Outcome::failed, name, name, name}};
  const Report report({on_day(1, {run, run_with("other", {cube_at(2)})}, name)});
  for (const ReportFormat format :
       {html_report, junit_report, markdown_report, csv_report, prometheus_report}) {
    const std::string text = format(report);
    EXPECT_TRUE(contains(text, "caf\ufffd \ufffd\ufffd\ufffd ???? \u00e9\U0001f600"));
    for (const char* invalid : {"caf\xe9", "\xed\xa0", "\ufffe", "\uffff", "\u009b", "\x1b"}) {
      EXPECT_FALSE(contains(text, invalid));
    }
  }
}

}  // namespace
}  // namespace gpuvet::test
