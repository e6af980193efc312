#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loaders/api/errors.h"
#include "model/gemm_problem.h"

namespace gpuvet::conformance {

/// Counts which of a case's problems ran and which were refused.
class ProblemTally {
 public:
  void add_run() { has_run_ = true; }

  /// Without a problem, the refusal is of the case's type, if it has one.
  void add_refusal(const Unsupported& refusal, std::optional<GemmProblem> problem = std::nullopt);

  /// Fails the case if a healthy library would have taken one of the problems refused so far. It
  /// may run a GEMM on the subject's stream.
  void judge_refusals();

  /// Judges the refusals. Then skips the case if no problem ran, or else passes it with `message`
  /// and says what was left out. A graver report of the case stands.
  void report(const std::string& message = "");

 private:
  std::vector<Unsupported> refusals_;  // The first of each reason.
  std::vector<std::pair<GemmProblem, Unsupported>> unjudged_;
  std::int64_t left_out_ = 0;  // Problems that cannot apply are not counted.
  bool has_run_ = false;
};

/// For a case that is refused as a whole.
void report_refusal(const Unsupported& refusal);

}  // namespace gpuvet::conformance
