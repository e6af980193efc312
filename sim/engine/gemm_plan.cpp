#include "sim/engine/gemm_plan.h"

#include <cstdio>

namespace gpuvet::sim {
namespace {

constexpr std::int64_t shortest_slice = 32;
constexpr std::int64_t most_slices = 8;
/// The FP8 products that a matrix unit adds before their sum is promoted to f32. cuBLASLt does not
/// document it; this is CUTLASS's default on Hopper, four instructions of 32.
constexpr std::int64_t promotion_interval = 128;

Matrix matrix_of(const GemmOperand& operand, bool is_used) {
  return {.data = is_used ? static_cast<std::byte*>(const_cast<void*>(operand.address)) : nullptr,
          .element = operand.element,
          .ld = operand.ld,
          .stride = operand.stride,
          .transposed = operand.is_transposed(),
          .addend = operand.addend};
}

Summation plan_summation(const GemmJob& job, const Scenario& scenario,
                         const Permissions& permissions) {
  Summation summation;
  const bool unordered = scenario.takes(Liberty::atomics) && permissions.atomics;
  if (unordered || scenario.takes(Liberty::split_k)) {
    summation.slice = std::max(shortest_slice, (job.k + most_slices - 1) / most_slices);
    summation.first_slice = unordered ? job.serial : 0;
  }
  if (scenario.takes(Liberty::split_k) && permissions.narrow_split_sums &&
      size_of(job.d.element) == 2) {
    summation.kept_in = job.d.element;
  }
  const bool is_fp8 = is_8_bit_float(job.a.element);
  const bool has_short_inputs = size_of(job.a.element) == 2 || job.a.kept_bits;
  if (scenario.takes(Liberty::truncating_sums)) {
    summation.truncates = has_short_inputs;
    return is_fp8 ? Summation{.slice = shortest_slice, .kept_bits = 13} : summation;
  }
  if (has_short_inputs || is_fp8) {
    summation.unit = permissions.matrix_unit;
  }
  if (is_fp8 && summation.unit && !permissions.fast_accumulation) {
    summation.slice = std::min(summation.slice, promotion_interval);
  }
  return summation;
}

}  // namespace

GemmJob plan_job(const GemmCall& call, const Scenario& scenario, const Permissions& permissions,
                 const Strikes& strikes, const GemmFacts& facts) {
  const bool has_product =
      call.k != 0 && (facts.alpha != 0 || strikes.has(Action::ignore_alpha_zero));
  GemmJob job{.m = call.m,
              .n = call.n,
              .k = call.k,
              .batch = call.batch,
              .alpha = facts.alpha,
              .beta = facts.beta,
              .a = matrix_of(call.a, has_product),
              .b = matrix_of(call.b, has_product),
              .c = matrix_of(call.c, facts.beta != 0 || call.c == call.output()),
              .d = matrix_of(call.output(), true),
              .offsets = {call.offsets, call.offsets_for == OffsetsFor::each_row ? 1 : 0,
                          call.offsets_for == OffsetsFor::each_column ? 1 : 0},
              .serial = static_cast<std::int64_t>(facts.calls)};
  if (!scenario.takes(Liberty::exact_tf32)) {
    job.a.kept_bits = job.b.kept_bits = permissions.f32_input_bits;
    job.a.truncates = job.b.truncates =
        permissions.f32_input_bits && scenario.vendor == Vendor::amd;
  }
  for (Matrix* matrix : {&job.a, &job.b, &job.c, &job.d}) {
    matrix->flushes = scenario.takes(Liberty::flushed_subnormals);
  }
  job.summation = plan_summation(job, scenario, permissions);
  if (call.scalar == Element::f16) {  // The caller asked for sums in half precision.
    job.summation.slice = shortest_slice;
    job.summation.kept_in = Element::f16;
  }
  return job;
}

void chatter_if_allowed(const Scenario& scenario, const char* call) {
  if (scenario.takes(Liberty::chatter)) {
    std::printf("simulated chatter from %s\n", call);
    std::fflush(stdout);
  }
}

}  // namespace gpuvet::sim
