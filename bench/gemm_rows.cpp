#include "bench/common_rows.h"
#include "bench/gemm_workload.h"
#include "bench/shape_sets.h"
#include "core/problem_spelling.h"
#include "kernels/targets/kernel_backend.h"
#include "reference/error_bound.h"

namespace gpuvet::bench {
namespace {

/// Twice the largest cache that there is, the MI300X's.
std::size_t rotation_bytes_for(const Rig& rig) {
  return std::min<std::size_t>(rig.stack.simulated ? 256 << 10 : 512 << 20,
                               rig.device.memory_bytes / 8);
}

}  // namespace

std::vector<Row> gemm_rows(const Engine& engine, const Rig& rig, const GemmChoice& choice) {
  const bool is_cold = choice.cache == CacheMode::cold ||
                       (choice.cache == CacheMode::by_device && rig.device.kind != DeviceKind::cpu);
  const std::size_t rotation_bytes = is_cold ? rotation_bytes_for(rig) : 0;
  const std::vector<GemmProblem> problems =
      problems_of(choice, rig, engine.gemm().abilities().types);
  std::vector<Row> rows;
  for (const GemmProblem& problem : problems) {
    rows.push_back({describe_gemm(std::string(gemm_prefix) + spell(problem), problem),
                    [=, &engine](std::uint64_t seed) {
                      return std::make_unique<GemmWorkload>(engine.site(), engine.gemm(), problem,
                                                            seed, rotation_bytes,
                                                            choice.algorithms);
                    }});
    Measurement& description = rows.back().description;
    if (const std::optional<Values> values = checkable_values(problem)) {
      description.inputs = are_integers(*values) ? "small-integers" : "reals";
    }
    description.math_mode = engine.gemm().math_mode(problem.dtype);
    description.cache_mode = name_of(is_cold ? CacheMode::cold : CacheMode::warm);
  }
  if (choice.problems.empty() &&
      std::ranges::count(problems, DType::f32, &GemmProblem::dtype) > 0 &&
      dynamic_cast<kernels::KernelBackend*>(&engine.backend()) != nullptr) {
    const Scale scale = scale_of(engine, rig);
    rows.push_back(fma_row(std::string(roof_prefix) + "f32", engine, scale));
    rows.push_back(copy_row(std::string(roof_prefix) + "memory", engine, scale));
  }
  return rows;
}

}  // namespace gpuvet::bench
