#include "conformance/harness/harness.h"

#include "conformance/gemm/test_case/workbench.h"
#include "conformance/harness/problem_tally.h"
#include "core/hash.h"
#include "model/result/findings.h"

namespace gpuvet::conformance {

std::uint64_t case_seed() {
  return hash(subject.running.id, subject.worker->config().seed);
}

void label_case(DType dtype, const std::string& requested) {
  subject.running.dtype = dtype;
  subject.running.requested = requested;
  send_in_flight();
}

void send_in_flight(const std::string& replay) {
  const RunningCase& running = subject.running;
  subject.worker->send(
      message::InFlight{replay, running.gemm_type(), running.requested, running.next_problem});
}

void report(CaseResult result, const std::optional<GemmProblem>& problem) {
  result.id = subject.running.id;
  result.outcome = result.finding.empty() ? result.outcome : Outcome::failed;
  waive(result, subject.waivers, problem);
  std::optional<CaseResult>& standing = subject.running.reported;
  if (standing) {
    const Outcome before = standing->outcome;
    merge_into(*standing, result);
    if (standing->outcome == before) {
      return;
    }
  } else {
    standing = result;
  }
  if (result.outcome == Outcome::failed) {
    FAIL() << result.finding << ": " << result.message;
  }
  if (result.outcome != Outcome::passed) {
    GTEST_SKIP() << name_of(result.outcome) << ": " << result.message;
  }
}

void skip(SkipReason reason, const std::string& message) {
  report(skipped_case("", reason, message));
}

void advise(const std::string& message) {
  report({.outcome = Outcome::advisory, .message = message});
}

void expect_no_defect(const std::function<Defect()>& check, const char* finding) {
  try {
    if (const Defect defect = check()) {
      report({.message = *defect, .finding = finding});
    }
  } catch (const Unsupported& refusal) {
    report_refusal(refusal);
  } catch (const VendorError& error) {
    const Flaw flaw = flaw_of(error);
    report({.message = flaw.text, .finding = flaw.finding, .cause = flaw.symptom});
  }
}

Defect check_refused(const std::function<void()>& action) {
  try {
    action();
    return "it was accepted";
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace gpuvet::conformance
