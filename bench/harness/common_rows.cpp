#include "bench/harness/common_rows.h"

#include <bit>

#include "bench/gemm/gemm_workload.h"
#include "bench/occupancy/probe_workloads.h"
#include "kernels/targets/kernel_backend.h"

namespace gpuvet::bench {

Scale scale_of(const GemmContext& engine, const DeviceStack& device_stack) {
  if (device_stack.stack.simulated) {
    return {128, 1 << 14, 2048, 4};
  }
  const auto* const device = dynamic_cast<const CodeDevice*>(&engine.device());
  const std::int64_t threads =
      8192 * (device != nullptr ? device->limits().multiprocessors.value_or(1) : 1);
  // By the whole memory and not what is free, so that a row is the same work in every run.
  const auto room = static_cast<std::int64_t>(std::bit_floor(device_stack.device.memory_bytes / 8));
  const bool is_cpu = device_stack.device.kind == DeviceKind::cpu;
  return {is_cpu ? 512 : 4096, std::min<std::int64_t>(room, is_cpu ? 64 << 20 : 512 << 20), threads,
          is_cpu ? 32 : 256};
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

Row copy_row(const std::string& id, const GemmContext& engine, Operands& operands,
             const Scale& scale) {
  return {{.check = {id}, .bytes = 2 * scale.buffer_bytes},
          [=, &engine, &operands](std::uint64_t seed) {
            return make_copy(engine, operands, scale.buffer_bytes, seed);
          }};
}

Row fma_row(const std::string& id, const GemmContext& engine, const Scale& scale) {
  const std::int64_t lanes = scale.threads;
  const int rounds = kernels::processor_of(engine).vector_width > 0 ? 1024 : scale.steps;
  return {{.check = {id},
           .dtype = "f32",
           .flops = 2.0 * kernels::fma_chains * kernels::fma_steps *
                    static_cast<double>(lanes * rounds)},
          [=, &engine](std::uint64_t /*seed*/) { return make_fma(engine, lanes, rounds); }};
}

}  // namespace gpuvet::bench
