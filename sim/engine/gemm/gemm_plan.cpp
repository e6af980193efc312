#include "sim/engine/gemm/gemm_plan.h"

namespace gpuvet::sim {
namespace {

constexpr std::int64_t shortest_slice = 32;
constexpr std::int64_t most_slices = 8;
/// The number of FP8 products that a matrix unit adds before promoting their sum to f32. cuBLASLt
/// does not document it. This is CUTLASS's default on Hopper: four instructions of 32.
constexpr std::int64_t promotion_interval = 128;

Matrix matrix_of(const GemmOperand& operand, bool is_used) {
  return {.data = is_used ? static_cast<std::byte*>(const_cast<void*>(operand.address)) : nullptr,
          .element = operand.element,
          .ld = operand.ld,
          .stride = operand.stride,
          .transposed = operand.is_transposed(),
          .addend = operand.addend};
}

Accumulation plan_accumulation(const GemmJob& job, const Scenario& scenario,
                               const Permissions& permissions) {
  Accumulation accumulation;
  const bool unordered = scenario.allows(AllowedBehavior::atomics) && permissions.atomics;
  if (unordered || scenario.allows(AllowedBehavior::split_k)) {
    accumulation.slice = std::max(shortest_slice, (job.k + most_slices - 1) / most_slices);
    accumulation.first_slice = unordered ? job.serial : 0;
  }
  if (scenario.allows(AllowedBehavior::split_k) && permissions.narrow_reduction &&
      size_of(job.d.element) == 2) {
    accumulation.partial_type = job.d.element;
  }
  const bool is_fp8 = is_8_bit_float(job.a.element);
  const bool has_short_inputs = size_of(job.a.element) == 2 || job.a.mantissa_bits;
  if (scenario.allows(AllowedBehavior::truncating_sums)) {
    accumulation.truncates = has_short_inputs;
    return is_fp8 ? Accumulation{.slice = shortest_slice, .mantissa_bits = 13} : accumulation;
  }
  if (has_short_inputs || is_fp8) {
    accumulation.unit = permissions.matrix_unit;
  }
  if (is_fp8 && accumulation.unit && !permissions.fast_accumulation) {
    accumulation.slice = std::min(accumulation.slice, promotion_interval);
  }
  return accumulation;
}

}  // namespace

GemmJob plan_job(const GemmCall& call, const Scenario& scenario, const Permissions& permissions,
                 const ActiveFaults& faults, const GemmInfo& info) {
  const bool has_product =
      call.k != 0 && (info.alpha != 0 || faults.has(Action::ignore_alpha_zero));
  GemmJob job{.m = call.m,
              .n = call.n,
              .k = call.k,
              .batch = call.batch,
              .alpha = info.alpha,
              .beta = info.beta,
              .a = matrix_of(call.a, has_product),
              .b = matrix_of(call.b, has_product),
              .c = matrix_of(call.c, info.beta != 0 || call.c == call.output()),
              .d = matrix_of(call.output(), true),
              .offsets = {call.offsets, call.offsets_for == OffsetsFor::each_row ? 1 : 0,
                          call.offsets_for == OffsetsFor::each_column ? 1 : 0},
              .serial = static_cast<std::int64_t>(info.calls)};
  if (!scenario.allows(AllowedBehavior::exact_tf32)) {
    job.a.mantissa_bits = job.b.mantissa_bits = permissions.f32_input_bits;
    job.a.truncates = job.b.truncates =
        permissions.f32_input_bits && scenario.vendor == Vendor::amd;
  }
  for (Matrix* matrix : {&job.a, &job.b, &job.c, &job.d}) {
    matrix->flushes = scenario.allows(AllowedBehavior::flushed_subnormals);
  }
  job.accumulation = plan_accumulation(job, scenario, permissions);
  if (call.scalar == Element::f16) {  // The caller asked for an f16 accumulator.
    job.accumulation.slice = shortest_slice;
    job.accumulation.partial_type = Element::f16;
  }
  return job;
}

}  // namespace gpuvet::sim
