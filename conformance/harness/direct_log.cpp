#include "conformance/harness/direct_log.h"

#include <iostream>
#include <utility>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "conformance/harness/exit_code.h"
#include "conformance/harness/subject.h"
#include "core/text/text.h"
#include "model/result/findings.h"

namespace gpuvet::conformance {
namespace {

/// Enough of a result for the replay commands.
Result result_for_replays(const WorkerTask& task) {
  Result result = new_result(task.config);
  result.settings.filter = testing::GTEST_FLAG(filter);
  return result;
}

std::string indent_later_lines(const std::string& text) {
  return join(split(text, '\n'), "\n  ");
}

/// Without the cases that cannot apply.
Run run_so_far() {
  Run run{.target = subject.worker->task().target,
          .device_stack = subject.device_stack == nullptr ? DeviceStack{} : *subject.device_stack,
          .cases = subject.results};
  std::erase_if(run.cases, [](const CaseResult& result) { return !result.is_applicable(); });
  return run;
}

}  // namespace

void print_if_new_finding() {
  if (!has_failed(subject.results.back())) {
    return;
  }
  const Run run = run_so_far();
  for (const Finding& finding : findings_of(run)) {
    if (finding.ids == std::vector{subject.results.back().id}) {
      const Result result = result_for_replays(subject.worker->task());
      const std::string text = headline(finding) + '\n' + evidence(result, run, finding);
      std::cout << printable(indent_later_lines(text)) << '\n' << std::flush;
    }
  }
}

void print_totals() {
  const WorkerTask& task = subject.worker->task();
  Run run = run_so_far();
  for (CaseResult& result : run.cases) {
    if (result.outcome == Outcome::advisory) {  // So that those of one cause share a line.
      result.message = std::string(first_line(result.message));
    }
  }
  std::string text = (run.cases.empty() ? "no case applies" : describe_counts(run.cases)) + '\n';
  for (const std::string& remark : remarks_on(run)) {
    text += indent_later_lines(remark) + '\n';
  }
  for (const std::string& line : unchecked_work(subject.results, task.config.if_available)) {
    text += fmt::format("INCOMPLETE: {}\n", line);
  }
  // print_skips.cmake repeats this line after CTest's summary.
  if (!run.cases.empty() &&
      exit_code_of(subject.results, task.config.if_available) == ExitCode::skipped) {
    const CaseResult& first = run.cases.front();
    text += fmt::format("SKIPPED: {}, {}: {}\n", task.target.name, first.id,
                        first_line(first.waiver.empty() ? first.message : first.waiver));
  }
  std::cout << printable(text) << std::flush;
}

void print_death(const std::string& replay) {
  if (const std::string id = std::exchange(subject.running.id, ""); !id.empty()) {
    subject.results.push_back({.id = id,
                               .outcome = Outcome::failed,
                               .message = "the process ended in this case",
                               .finding = finding_class::crash,
                               .replay = replay});
    print_if_new_finding();
  }
}

}  // namespace gpuvet::conformance
