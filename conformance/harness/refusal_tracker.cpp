#include "conformance/harness/refusal_tracker.h"

#include <algorithm>
#include <utility>

#include "conformance/harness/harness.h"
#include "conformance/layer/test_case/required_layers.h"
#include "loaders/api/vendor_limits.h"

namespace gpuvet::conformance {
namespace {

std::optional<std::string> unjustified_layer_refusal(const GemmProblem& problem,
                                                     const Unsupported& refusal) {
  return why_layer_is_required(
      problem, refusal, session.worker->target().ggml_role == GgmlRole::cpu,
      [](const GemmProblem& other) { return device_context().create_layer(other); });
}

void fail_if_unjustified(const GemmProblem& problem, const Unsupported& refusal) {
  const bool is_layer = is_weight_type(problem.dtype);
  try {
    if (const std::optional<std::string> reason =
            is_layer ? unjustified_layer_refusal(problem, refusal)
                     : unjustified_refusal(gemm_context().gemm(), gemm_context().device(),
                                           gemm_context().stream(), problem, refusal)) {
      report({.message = *reason,
              .finding = finding_class::contract,
              .cause = is_layer ? "a required layer is declined" : "a required type is refused"},
             problem);
    }
  } catch (const VendorError& error) {
    report_error(error, is_layer ? problem : aligned_problem(problem.dtype));
  }
}

}  // namespace

void RefusalTracker::add_refusal(const Unsupported& refusal, std::optional<GemmProblem> problem) {
  left_out_ += refusal.reason() == SkipReason::not_applicable ? 0 : 1;
  const bool is_new = std::ranges::count(refusals_, refusal.reason(), &Unsupported::reason) == 0;
  if (is_new) {
    refusals_.push_back(refusal);
  }
  if (!problem && session.running.dtype) {
    problem = aligned_problem(*session.running.dtype);
  }
  // Unusual problems are all checked by running the same aligned problem, so keep only the first.
  if (problem && (is_new || is_weight_type(problem->dtype) ||
                  is_within_vendor_limits(
                      *problem, gemm_context().gemm().capabilities().takes_any_alignment))) {
    unchecked_.emplace_back(*problem, refusal);
  }
}

void RefusalTracker::add_left_out(std::int64_t count, const std::string& reason) {
  if (count > 0) {
    left_out_ += count;
    refusals_.emplace_back(SkipReason::declined, reason);
  }
}

void RefusalTracker::check_refusals() {
  for (const auto& [problem, refusal] : std::exchange(unchecked_, {})) {
    fail_if_unjustified(problem, refusal);
  }
}

void RefusalTracker::report(const std::string& message) {
  check_refusals();
  // SkipReason lists the reasons in order of increasing severity.
  const Unsupported worst =
      refusals_.empty()
          ? Unsupported(SkipReason::not_applicable, "the check does not apply to this type")
          : std::ranges::max(refusals_, {}, &Unsupported::reason);
  if (!has_run_ && !session.running.reported) {
    return skip(worst.reason(), worst.what());
  }
  CaseResult result{.outcome = Outcome::passed, .message = message};
  if (left_out_ > 0) {
    result.left_out = worst.what();
    result.problems_left_out = left_out_;
  }
  conformance::report(result);
}

void report_refusal(const Unsupported& refusal) {
  RefusalTracker refusals;
  refusals.add_refusal(refusal);
  refusals.report();
}

}  // namespace gpuvet::conformance
