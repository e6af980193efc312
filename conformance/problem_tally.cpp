#include "conformance/problem_tally.h"

#include <algorithm>

#include "conformance/harness.h"
#include "conformance/trials/workbench.h"

namespace gpuvet::conformance {
namespace {

void fail_if_required(DType dtype, const Unsupported& refusal) {
  const GemmProblem aligned = aligned_problem(dtype);
  try {
    if (const std::optional<std::string> reason = unjustified_refusal(
            engine().gemm(), engine().device(), engine().stream(), aligned, refusal)) {
      report({.message = *reason,
              .finding = finding_class::contract,
              .cause = "a required type is refused"},
             aligned);
    }
  } catch (const VendorError& error) {
    const Flaw flaw = flaw_of(error);
    report({.message = flaw.text, .finding = flaw.finding, .cause = flaw.symptom}, aligned);
  }
}

}  // namespace

void ProblemTally::add_refusal(const Unsupported& refusal) {
  left_out_ += refusal.reason() == SkipReason::not_applicable ? 0 : 1;
  if (std::ranges::count(refusals_, refusal.reason(), &Unsupported::reason) == 0) {
    refusals_.push_back(refusal);
  }
}

void ProblemTally::report(const std::string& message) const {
  if (const std::optional<DType> dtype = subject.running.dtype) {
    for (const Unsupported& refusal : refusals_) {
      fail_if_required(*dtype, refusal);
    }
  }
  // SkipReason lists the reasons from the most harmless to the least.
  const Unsupported gravest =
      refusals_.empty()
          ? Unsupported(SkipReason::not_applicable, "the check does not apply to this type")
          : std::ranges::max(refusals_, {}, &Unsupported::reason);
  if (!has_run_ && !subject.running.reported) {
    return skip(gravest.reason(), gravest.what());
  }
  CaseResult result{.outcome = Outcome::passed, .message = message};
  if (left_out_ > 0) {
    result.left_out = gravest.what();
    result.problems_left_out = left_out_;
  }
  conformance::report(result);
}

void report_refusal(const Unsupported& refusal) {
  ProblemTally tally;
  tally.add_refusal(refusal);
  tally.report();
}

}  // namespace gpuvet::conformance
