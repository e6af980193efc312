#include "conformance/harness/channel_listener.h"

#include <utility>

#include "conformance/harness/standalone_output.h"
#include "core/text/text.h"

namespace gpuvet::conformance {
namespace {

std::string messages_of(const testing::TestResult& result) {
  constexpr std::string_view boilerplate = "Failed\n";
  std::vector<std::string> messages;
  for (int i = 0; i < result.total_part_count(); ++i) {
    std::string_view text = result.GetTestPartResult(i).summary();
    if (text.starts_with(boilerplate)) {
      text.remove_prefix(boilerplate.size());
    }
    messages.emplace_back(trim(text));
  }
  return join(messages, "\n");
}

CaseResult result_of(const testing::TestInfo& test) {
  const testing::TestResult& result = *test.result();
  const std::string message = messages_of(result);
  if (result.Failed()) {
    return {id_of(test), Outcome::failed, message, finding_class::contract};
  }
  if (!result.Skipped()) {
    return {id_of(test), Outcome::passed};
  }
  // Only --gtest_fail_fast skips without a reason.
  return skipped_case(id_of(test), SkipReason::not_run,
                      message.empty() ? "not run, by --fail-fast" : message);
}

}  // namespace

std::string id_of(const testing::TestInfo& test) {
  return std::string(test.test_suite_name()) + '.' + test.name();
}

void ChannelListener::OnTestStart(const testing::TestInfo& test) {
  session.running = {.id = id_of(test), .is_first = session.results.empty()};
  session.worker->begin_case(id_of(test));
}

void ChannelListener::OnTestEnd(const testing::TestInfo& test) {
  const RunningCase ended = std::exchange(session.running, {});
  CaseResult result = result_of(test);
  // Prefer the case's own, more detailed report, unless a GoogleTest assertion failed as well.
  if (ended.reported && (ended.reported->outcome == Outcome::failed || !has_failed(result))) {
    result = *ended.reported;
  }
  result.gemm_type = ended.gemm_type();
  result.requested = ended.requested;
  session.results.push_back(result);
  session.worker->send(result);
  if (!session.worker->is_supervised()) {
    print_if_new_finding();
  }
  if (result.outcome != Outcome::passed && result.outcome != Outcome::skipped &&
      session.context != nullptr) {
    if (ended.next_problem && result.outcome != Outcome::failed) {
      session.worker->send(message::InFlight{.next_problem = ended.next_problem});
    }
    session.worker->restart_if_dead(*session.context);
  }
}

}  // namespace gpuvet::conformance
