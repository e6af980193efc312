#include "bench/harness/refusal.h"

namespace gpuvet::bench {

CaseResult judge_refusal(const Row& row, const Unsupported& refusal, const GemmContext& engine) {
  const std::string& id = row.description.check.id;
  std::optional<std::string> complaint;
  try {
    if (row.problem) {
      complaint = unjustified_refusal(engine.gemm(), engine.device(), engine.stream(), *row.problem,
                                      refusal);
    }
  } catch (const std::runtime_error& error) {
    return {id, Outcome::failed, error.what()};
  }
  if (!complaint) {
    return skipped_case(id, refusal.reason(), refusal.what());
  }
  return {id, Outcome::failed, *complaint, finding_class::contract, "a required type is refused"};
}

}  // namespace gpuvet::bench
