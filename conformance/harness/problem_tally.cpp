#include "conformance/harness/problem_tally.h"

#include <algorithm>
#include <utility>

#include "conformance/gemm/test_case/workbench.h"
#include "conformance/harness/harness.h"
#include "loaders/api/ordinary_problem.h"

namespace gpuvet::conformance {
namespace {

void fail_if_unjustified(const GemmProblem& problem, const Unsupported& refusal) {
  try {
    if (const std::optional<std::string> reason = unjustified_refusal(
            engine().gemm(), engine().device(), engine().stream(), problem, refusal)) {
      report({.message = *reason,
              .finding = finding_class::contract,
              .cause = "a required type is refused"},
             problem);
    }
  } catch (const VendorError& error) {
    const Flaw flaw = flaw_of(error);
    report({.message = flaw.text, .finding = flaw.finding, .cause = flaw.symptom},
           aligned_problem(problem.dtype));
  }
}

}  // namespace

void ProblemTally::add_refusal(const Unsupported& refusal, std::optional<GemmProblem> problem) {
  left_out_ += refusal.reason() == SkipReason::not_applicable ? 0 : 1;
  const bool is_new = std::ranges::count(refusals_, refusal.reason(), &Unsupported::reason) == 0;
  if (is_new) {
    refusals_.push_back(refusal);
  }
  if (!problem && subject.running.dtype) {
    problem = aligned_problem(*subject.running.dtype);
  }
  // The other refusals would each cost a run of the same aligned problem.
  if (problem &&
      (is_new || is_ordinary(*problem, engine().gemm().abilities().takes_any_alignment))) {
    unjudged_.emplace_back(*problem, refusal);
  }
}

void ProblemTally::judge_refusals() {
  for (const auto& [problem, refusal] : std::exchange(unjudged_, {})) {
    fail_if_unjustified(problem, refusal);
  }
}

void ProblemTally::report(const std::string& message) {
  judge_refusals();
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
