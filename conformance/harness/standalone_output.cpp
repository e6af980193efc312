#include "conformance/harness/standalone_output.h"

#include <iostream>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "conformance/harness/session.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/findings.h"

namespace gpuvet::conformance {
namespace {

/// An empty result with the settings that a replay command needs.
Result result_for_replays(const WorkerTask& task) {
  Result result = new_result(task.config);
  result.settings.filter = testing::GTEST_FLAG(filter);
  return result;
}

std::string indent_later_lines(const std::string& text) {
  return join(split(text, '\n'), "\n  ");
}

/// The finished cases, without those that are not applicable.
Run run_so_far() {
  Run run{.target = session.worker->task().target,
          .device_stack = session.device_stack == nullptr ? DeviceStack{} : *session.device_stack,
          .cases = session.results};
  std::erase_if(run.cases, [](const CaseResult& result) { return !result.is_applicable(); });
  return run;
}

/// Describes each piece of requested work that was not checked. If the target `is_optional`, a
/// user's problem that does not apply to it, or that ggml-blas declines, is omitted, since another
/// target may run it.
std::vector<std::string> unchecked_work(const std::vector<CaseResult>& cases, bool is_optional) {
  std::set<std::string> checked{""};
  for (const CaseResult& result : cases) {
    if (result.outcome != Outcome::skipped) {
      checked.insert(result.requested);
    }
  }
  const auto is_left_to_others = [](const CaseResult& result) {
    return !result.is_applicable() || (result.skip_reason == SkipReason::declined &&
                                       session.worker->target().ggml_role == GgmlRole::blas);
  };
  std::vector<std::string> lines;
  for (const CaseResult& result : cases) {
    if (result.skip_reason == SkipReason::not_run) {
      append_new(lines, result.message);
    } else if (!(is_optional && is_left_to_others(result)) &&
               checked.insert(result.requested).second) {
      lines.push_back(fmt::format("{} was not checked: {}", result.requested, result.message));
    }
  }
  return lines;
}

}  // namespace

ExitCode exit_code_of(const std::vector<CaseResult>& cases, bool is_optional) {
  return count(cases, Outcome::failed) > 0             ? ExitCode::finding
         : !unchecked_work(cases, is_optional).empty() ? ExitCode::incomplete
         : count(cases, Outcome::passed) > 0           ? ExitCode::ok
                                                       : ExitCode::skipped;
}

void print_if_new_finding() {
  if (!has_failed(session.results.back())) {
    return;
  }
  const Run run = run_so_far();
  for (const Finding& finding : findings_of(run)) {
    if (finding.ids == std::vector{session.results.back().id}) {
      const Result result = result_for_replays(session.worker->task());
      const std::string text = headline(finding) + '\n' + evidence(result, run, finding);
      std::cout << printable(indent_later_lines(text)) << '\n' << std::flush;
    }
  }
}

void print_totals() {
  const WorkerTask& task = session.worker->task();
  Run run = run_so_far();
  for (CaseResult& result : run.cases) {
    if (result.outcome == Outcome::advisory) {  // Groups advisories by cause.
      result.message = std::string(first_line(result.message));
    }
  }
  std::string text = (run.cases.empty() ? "no case applies" : describe_counts(run.cases)) + '\n';
  for (const std::string& remark : remarks_on(run)) {
    text += indent_later_lines(remark) + '\n';
  }
  for (const std::string& line : unchecked_work(session.results, task.config.if_available)) {
    text += fmt::format("INCOMPLETE: {}\n", line);
  }
  // print_skips.cmake repeats this line after CTest's summary.
  if (!run.cases.empty() &&
      exit_code_of(session.results, task.config.if_available) == ExitCode::skipped) {
    const CaseResult& first = run.cases.front();
    text += fmt::format("SKIPPED: {}, {}: {}\n", task.target.name, first.id,
                        first_line(first.waiver.empty() ? first.message : first.waiver));
  }
  std::cout << printable(text) << std::flush;
}

void print_crash(const std::string& replay) {
  if (const std::string id = std::exchange(session.running.id, ""); !id.empty()) {
    session.results.push_back({.id = id,
                               .outcome = Outcome::failed,
                               .message = "the process ended in this case",
                               .finding = finding_class::crash,
                               .replay = replay});
    print_if_new_finding();
  }
}

}  // namespace gpuvet::conformance
