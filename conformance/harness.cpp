#include "conformance/harness.h"

#include "conformance/problem_tally.h"
#include "conformance/trials/workbench.h"
#include "core/hash.h"

namespace gpuvet::conformance {
namespace {

int gravity_of(Outcome outcome) {
  return outcome == Outcome::failed     ? 3
         : outcome == Outcome::known    ? 2
         : outcome == Outcome::advisory ? 1
                                        : 0;
}

}  // namespace

std::uint64_t case_seed() {
  return hash(subject.running.id, subject.worker->options().seed);
}

void label_case(DType dtype, const std::string& requested) {
  subject.running.gemm_type = name_of(dtype);
  subject.running.requested = requested;
  send_in_flight();
}

void send_in_flight(const std::string& replay) {
  const RunningCase& running = subject.running;
  subject.worker->send(message::InFlight{replay, running.gemm_type, running.requested});
}

void report(CaseResult result) {
  result.id = subject.running.id;
  result.outcome = result.finding.empty() ? result.outcome : Outcome::failed;
  waive(result, subject.waivers);
  std::optional<CaseResult>& standing = subject.running.reported;
  if (standing && gravity_of(result.outcome) <= gravity_of(standing->outcome)) {
    if (result.problems_left_out) {
      standing->left_out = result.left_out;
      standing->problems_left_out = result.problems_left_out;
    }
    return;
  }
  standing = result;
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
