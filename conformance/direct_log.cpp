#include "conformance/direct_log.h"

#include <iostream>
#include <utility>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "conformance/exit_code.h"
#include "conformance/subject.h"
#include "core/text.h"
#include "results/findings.h"
#include "results/summary.h"

namespace gpuvet::conformance {
namespace {

/// Enough of a result for the replay commands.
Result result_for_replays(const WorkerOptions& options) {
  return new_result({.seed = options.seed,
                     .drivers = options.drivers,
                     .tier = std::string(name_of(options.tier)),
                     .filter = testing::GTEST_FLAG(filter),
                     .replay_flags = options.replay_flags});
}

std::string indent_later_lines(const std::string& text) {
  return join(split(text, '\n'), "\n  ");
}

}  // namespace

void print_results() {
  const WorkerOptions& options = subject.worker->options();
  Run run{.target = options.target,
          .rig = subject.rig == nullptr ? Rig{} : *subject.rig,
          .cases = subject.results};
  std::erase_if(run.cases, [](const CaseResult& result) { return !result.is_applicable(); });

  std::string text = (run.cases.empty() ? "no case applies" : describe_counts(run.cases)) + '\n';
  for (const std::string& remark : remarks_on(run)) {
    text += indent_later_lines(remark) + '\n';
  }
  const Result result = result_for_replays(options);
  for (const Finding& finding : findings_of(run)) {
    text += indent_later_lines(headline(finding) + '\n' + evidence(result, run, finding)) + '\n';
  }
  for (const std::string& line : unchecked_work(subject.results, options.if_available)) {
    text += fmt::format("INCOMPLETE: {}\n", line);
  }
  // print_skips.cmake repeats this line after CTest's summary.
  if (!run.cases.empty() &&
      exit_code_of(subject.results, options.if_available) == ExitCode::skipped) {
    const CaseResult& first = run.cases.front();
    text += fmt::format("SKIPPED: {}, {}: {}\n", options.target.name, first.id,
                        first_line(first.waiver.empty() ? first.message : first.waiver));
  }
  std::cout << printable(text) << std::flush;
}

void print_results_before_dying(const std::string& replay) {
  if (const std::string id = std::exchange(subject.running.id, ""); !id.empty()) {
    subject.results.push_back({.id = id,
                               .outcome = Outcome::failed,
                               .message = "the process ended in this case",
                               .finding = finding_class::crash,
                               .replay = replay});
    print_results();
  }
}

}  // namespace gpuvet::conformance
