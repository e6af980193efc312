#include "bench/gemm/gemm_workload.h"
#include "bench/harness/common_rows.h"
#include "bench/workloads/shape_sets.h"
#include "core/lists.h"
#include "kernels/targets/kernel_backend.h"
#include "model/problem_id.h"

namespace gpuvet::bench {
namespace {

/// The inputs fill twice the largest cache that there is, the MI300X's. Each further copy of C
/// lets one more call be checked, at the cost of a longer pause between samples.
Rotation cold_rotation(const DeviceStack& device_stack) {
  const std::size_t room = device_stack.device.memory_bytes / 8;
  return {std::min<std::size_t>(device_stack.stack.simulated ? 256 << 10 : 512 << 20, room),
          std::min<std::size_t>(1 << 30, room)};
}

}  // namespace

std::vector<Row> gemm_rows(const GemmContext& engine, Operands& operands,
                           const DeviceStack& device_stack, const Target& target,
                           const GemmChoice& choice) {
  const bool is_cold =
      choice.cache == CacheMode::cold ||
      (choice.cache == CacheMode::by_device && device_stack.device.kind != DeviceKind::cpu);
  const Rotation rotation = is_cold ? cold_rotation(device_stack) : Rotation{};
  // A required type that the library lacks must fail, not drop out of the defaults.
  GemmAbilities abilities = engine.gemm().abilities();
  append_all(abilities.types, abilities.required_types);
  const std::vector<GemmProblem> problems =
      problems_of(choice, device_stack, target, abilities.types);
  std::vector<Row> rows;
  for (const GemmProblem& problem : problems) {
    rows.push_back(
        {describe_gemm(std::string(gemm_prefix) + problem_id(problem), problem, operands),
         [=, &engine, &operands](std::uint64_t seed) {
           return std::make_unique<GemmWorkload>(engine.site(), operands, engine.gemm(), problem,
                                                 seed, rotation, choice.algorithms);
         }});
    rows.back().problem = problem;
    Measurement& description = rows.back().description;
    description.check.gemm_type = description.dtype;
    description.math_mode = engine.gemm().math_mode(problem.dtype);
    description.cache_mode = name_of(is_cold ? CacheMode::cold : CacheMode::warm);
  }
  if (choice.problems.empty() &&
      std::ranges::count(problems, DType::f32, &GemmProblem::dtype) > 0 &&
      dynamic_cast<kernels::KernelBackend*>(&engine.backend()) != nullptr) {
    const Scale scale = scale_of(engine, device_stack);
    rows.push_back(fma_row(std::string(roof_prefix) + "f32", engine, scale));
    rows.push_back(copy_row(std::string(roof_prefix) + "memory", engine, operands, scale));
  }
  return rows;
}

}  // namespace gpuvet::bench
