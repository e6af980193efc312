#include "conformance/harness/known_failures.h"

#include "conformance/harness/harness.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {
namespace {

/// After so many restarts in one case, a waiver is believed about the problems that it names.
constexpr int restarts_to_confirm_a_waiver = 8;

Resumption resumption() {
  return subject.running.is_first ? subject.worker->task().resumption : Resumption{};
}

const Waiver* waiver_of(const Trial& trial, const char* finding) {
  return find_waiver(subject.waivers, subject.running.id, finding, trial.problem);
}

}  // namespace

bool is_waived(const Trial& trial, const Flaw& flaw) {
  return waiver_of(trial, flaw.finding) != nullptr;
}

bool is_unpromised(const Trial& trial) {
  return !engine().gemm().unpromised(trial.problem).empty();
}

const Waiver* find_fatal_waiver(const Trial& trial) {
  const Waiver* const crash = waiver_of(trial, finding_class::crash);
  return crash != nullptr || engine().device().is_host() ? crash
                                                         : waiver_of(trial, finding_class::memory);
}

void leave_out_if_fatal(const Trial& trial) {
  const Resumption resumed = resumption();
  const Waiver* const waiver = find_fatal_waiver(trial);
  if (waiver == nullptr) {
    // Such a problem can only add an advisory, which is not worth a second restart.
    if (resumed.restarts > 0 && is_unpromised(trial)) {
      throw NotApplicable(engine().gemm().unpromised(trial.problem));
    }
    return;
  }
  const bool is_believed =
      waiver->names_problems() &&
      (!subject.worker->is_supervised() || resumed.restarts >= restarts_to_confirm_a_waiver);
  if (is_believed || resumed.is_out_of_time) {
    report({.message = "not run: " + problem_id(trial.problem),
            .finding = waiver == waiver_of(trial, finding_class::crash) ? finding_class::crash
                                                                        : finding_class::memory,
            .cause = "known to end the worker"},
           trial.problem);
    throw Unsupported(SkipReason::not_run,
                      "problems that are known to end the worker were left out");
  }
}

std::size_t first_trial_to_run() {
  return static_cast<std::size_t>(resumption().first_problem);
}

}  // namespace gpuvet::conformance
