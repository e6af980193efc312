#include "conformance/gemm/test_case/patterned_trial.h"

#include <fmt/format.h>

#include "conformance/gemm/test_case/workbench.h"
#include "core/hash.h"
#include "model/result/result.h"
#include "worker/operands/gemm_buffers.h"

namespace gpuvet::conformance {
namespace {

std::vector<AlgorithmRecord> algorithms_for(Gemm& gemm, const GemmProblem& problem,
                                            GemmBuffers& buffers, int most) {
  return gemm.list_algorithms(problem, {buffers.a.buffer(), buffers.b.buffer(), buffers.c.buffer()},
                              most);
}

}  // namespace

std::optional<Flaw> run_patterned(const GemmContext& engine, Operands& operands, const Trial& trial,
                                  std::uint64_t seed) {
  Gemm& gemm = engine.gemm();
  try {
    GemmBuffers buffers(engine.site(), operands, gemm, trial.problem);
    Resource back_to_first;  // The library keeps its choice for later calls of this problem.
    if (trial.algorithm != 1) {
      const auto algorithms = algorithms_for(gemm, trial.problem, buffers, trial.algorithm);
      if (std::ssize(algorithms) < trial.algorithm) {
        throw NotApplicable(fmt::format("the library suggests no algorithm {}", trial.algorithm));
      }
      gemm.use_algorithm(algorithms.back());
      back_to_first = {&gemm, [&gemm, first = algorithms.front()](void* /*gemm*/) {
                         gemm.use_algorithm(first);
                       }};
    }
    if (const Defect defect = buffers.check_patterned(hash(id_of(trial), seed))) {
      return Flaw{finding_class::wrong_result, "wrong values", *defect};
    }
    return std::nullopt;
  } catch (const VendorError& error) {
    return flaw_of(error);
  }
}

int count_algorithms(const GemmContext& engine, Operands& operands, const GemmProblem& problem,
                     int most) {
  GemmBuffers buffers(engine.site(), operands, engine.gemm(), problem);
  return static_cast<int>(algorithms_for(engine.gemm(), problem, buffers, most).size());
}

}  // namespace gpuvet::conformance
