#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loaders/api/errors.h"
#include "model/gemm_problem.h"

namespace gpuvet::conformance {

/// Tracks the problems that the library refused during one case, and decides whether the case
/// passes, is skipped or fails.
class RefusalTracker {
 public:
  void add_run() { has_run_ = true; }

  /// With no `problem`, the refusal applies to the case's GEMM type, if it has one.
  void add_refusal(const Unsupported& refusal, std::optional<GemmProblem> problem = std::nullopt);

  /// Counts problems that gpuvet chose not to run.
  void add_left_out(std::int64_t count, const std::string& reason);

  /// Fails the case if a healthy library would have accepted a problem refused so far. May run a
  /// GEMM on the session's stream.
  void check_refusals();

  /// Checks the refusals, and then skips the case if no problem ran. Otherwise reports a pass with
  /// `message` and the number of problems left out.
  void report(const std::string& message = "");

 private:
  std::vector<Unsupported> refusals_;  // The first refusal for each SkipReason.
  std::vector<std::pair<GemmProblem, Unsupported>> unchecked_;
  std::int64_t left_out_ = 0;  // Excludes problems that are not applicable.
  bool has_run_ = false;
};

/// Reports that the library refused the whole case.
void report_refusal(const Unsupported& refusal);

}  // namespace gpuvet::conformance
