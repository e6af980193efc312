#include "bench/gemm/gemm_sweep.h"

#include <fmt/format.h>

#include "bench/gemm/gemm_workload.h"
#include "bench/gemm/roofline.h"
#include "bench/workloads/shape_sets.h"
#include "core/lists.h"
#include "kernels/targets/kernel_backend.h"
#include "model/problem_id.h"

namespace gpuvet::bench {
namespace {

/// The inputs fill twice the largest GPU cache, the MI300X's. Each extra copy of C lets one more
/// call be checked, at the cost of a longer pause between samples.
RotatingBuffers cold_cache_buffers(const DeviceStack& device_stack) {
  const std::size_t limit = device_stack.device.memory_bytes / 8;
  return {std::min<std::size_t>(device_stack.stack.simulated ? 256 << 10 : 512 << 20, limit),
          std::min<std::size_t>(1 << 30, limit)};
}

}  // namespace

CaseResult judge_gemm_refusal(const std::string& id, const GemmContext& context,
                              const GemmProblem& problem, const Unsupported& refusal) {
  try {
    if (const std::optional<std::string> message = unjustified_refusal(
            context.gemm(), context.device(), context.stream(), problem, refusal)) {
      return {id, Outcome::failed, *message, finding_class::contract, "a required type is refused"};
    }
  } catch (const std::runtime_error& error) {
    return {id, Outcome::failed, error.what()};
  }
  return skipped_case(id, refusal.reason(), refusal.what());
}

Measurement describe_gemm(std::string id, const GemmProblem& problem, const Operands& operands) {
  return {.check = {std::move(id)},
          .dtype = std::string(name_of(problem.dtype)),
          .shape = to_string(problem.shape),
          .flops = problem.flops(),
          .bytes = static_cast<std::int64_t>(std::min(bytes_moved(problem), 0x1p62)),
          .inputs = problem.dtype == DType::int8 ? "integer" : "normal",
          .operands = operands.is_on_device() ? "device" : "host"};
}

Benchmark gemm_benchmark(const GemmContext& context, Operands& operands,
                         const DeviceStack& device_stack, const GemmChoice& choice,
                         const GemmProblem& problem) {
  const bool is_cold = wants_cold_cache(choice.cache, device_stack.device);
  const RotatingBuffers rotating = is_cold ? cold_cache_buffers(device_stack) : RotatingBuffers{};
  const std::string id = std::string(gemm_prefix) + problem_id(problem);
  Measurement description = describe_gemm(id, problem, operands);
  description.check.gemm_type = description.dtype;
  if (is_weight_type(problem.dtype)) {
    description.bytes.reset();
    return not_applicable(std::move(description), why_unsuited(problem));
  }
  description.math_mode = context.gemm().math_mode(problem.dtype);
  description.cache_mode = name_of(is_cold ? CacheMode::cold : CacheMode::warm);
  return {.description = std::move(description),
          .make_workload =
              [=, &context, &operands, algorithms = choice.algorithms](std::uint64_t seed) {
                return std::make_unique<GemmWorkload>(context.site(), operands, context.gemm(),
                                                      problem, seed, rotating, algorithms);
              },
          .judge_refusal = std::bind_front(judge_gemm_refusal, id, std::cref(context), problem)};
}

std::vector<Benchmark> gemm_sweep(const GemmContext& context, Operands& operands,
                                  const DeviceStack& device_stack, const Target& target,
                                  const GemmChoice& choice) {
  // A required type that the library lacks must fail, not drop out of the defaults.
  GemmCapabilities capabilities = context.gemm().capabilities();
  append_all(capabilities.types, capabilities.required_types);
  const std::vector<GemmProblem> problems =
      select_problems(choice, device_stack, target, capabilities.types);
  std::vector<Benchmark> sweep;
  sweep.reserve(problems.size());
  for (const GemmProblem& problem : problems) {
    sweep.push_back(gemm_benchmark(context, operands, device_stack, choice, problem));
  }
  if (choice.problems.empty() &&
      std::ranges::count(problems, DType::f32, &GemmProblem::dtype) > 0 &&
      dynamic_cast<kernels::KernelBackend*>(&context.backend()) != nullptr) {
    const WorkSize size = work_size_for(context, device_stack);
    sweep.push_back(fma_benchmark(std::string(roof_prefix) + "f32", context, size));
    sweep.push_back(copy_benchmark(std::string(roof_prefix) + "memory", context, operands, size));
  }
  return sweep;
}

}  // namespace gpuvet::bench
