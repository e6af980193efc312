#include "conformance/harness/known_failures.h"

#include "conformance/harness/harness.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {
namespace {

/// After this many restarts in one case, the problems that a waiver names are no longer run.
constexpr int restarts_to_confirm_a_waiver = 8;

Resumption resumption() {
  return session.running.is_first ? session.worker->task().resumption : Resumption{};
}

const Waiver* waiver_of(const GemmProblem& problem, const char* finding) {
  return find_waiver(session.waivers, session.running.id, finding, problem);
}

}  // namespace

std::optional<std::string> known_reason(const GemmProblem& problem, const Failure& failure) {
  const Waiver* const waiver = waiver_of(problem, failure.finding);
  return waiver != nullptr ? std::optional(waiver->reason) : std::nullopt;
}

bool is_advisory_only(const GemmProblem& problem) {
  return !gemm_context().gemm().undocumented(problem).empty();
}

const Waiver* find_fatal_waiver(const GemmProblem& problem) {
  const Waiver* const crash = waiver_of(problem, finding_class::crash);
  return crash != nullptr || gemm_context().device().is_host()
             ? crash
             : waiver_of(problem, finding_class::memory);
}

void skip_if_fatal(const GemmProblem& problem) {
  const Resumption resumed = resumption();
  const Waiver* const waiver = find_fatal_waiver(problem);
  if (waiver == nullptr) {
    // This problem could only add an advisory, which is not worth the risk of another restart.
    if (resumed.restarts > 0 && is_advisory_only(problem)) {
      throw NotApplicable(gemm_context().gemm().undocumented(problem));
    }
    return;
  }
  const bool is_confirmed =
      waiver->names_problems() &&
      (!session.worker->is_supervised() || resumed.restarts >= restarts_to_confirm_a_waiver);
  if (is_confirmed || resumed.is_out_of_time) {
    report({.message = "not run: " + problem_id(problem),
            .finding = waiver == waiver_of(problem, finding_class::crash) ? finding_class::crash
                                                                          : finding_class::memory,
            .cause = "known to end the worker"},
           problem);
    throw Unsupported(SkipReason::not_run,
                      "problems that are known to end the worker were left out");
  }
}

std::size_t first_test_to_run() {
  return static_cast<std::size_t>(resumption().first_problem);
}

}  // namespace gpuvet::conformance
