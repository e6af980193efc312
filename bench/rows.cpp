#include "bench/rows.h"

#include <bit>

#include <fmt/format.h>

#include "bench/gemm_workload.h"
#include "bench/probe_workloads.h"
#include "bench/tuned_workloads.h"
#include "core/lists.h"

namespace gpuvet::bench {
namespace {

/// Enough work to fill the device and to overflow its caches; a simulated one has neither.
struct Scale {
  std::int64_t gemm_size;
  std::int64_t buffer_bytes;
  std::int64_t threads;  // A multiple of every block size.
  int steps;
};

Scale scale_of(const Engine& engine, const Rig& rig) {
  if (rig.stack.simulated) {
    return {128, 1 << 14, 2048, 4};
  }
  const std::int64_t threads =
      8192 * kernels::code_device(engine.site()).limits().multiprocessors.value_or(1);
  // By the whole memory and not what is free, so that a row is the same work in every run.
  const auto room = static_cast<std::int64_t>(std::bit_floor(rig.device.memory_bytes / 8));
  const bool is_cpu = rig.device.kind == DeviceKind::cpu;
  return {is_cpu ? 512 : 4096, std::min<std::int64_t>(room, is_cpu ? 64 << 20 : 512 << 20), threads,
          is_cpu ? 32 : 256};
}

Measurement describe_gemm(std::string id, const GemmProblem& problem) {
  return {.check = {std::move(id)},
          .dtype = std::string(name_of(problem.dtype)),
          .shape = to_string(problem.shape),
          .flops = problem.flops()};
}

std::vector<Row> chase_rows(const Engine& engine, const Scale& scale, bool has_registers) {
  std::vector<Row> rows;
  const auto add = [&](const char* axis, std::int64_t value, const ChaseShape& chase) {
    rows.push_back(
        {{.check = {fmt::format("occupancy/{}/{}", axis, value)},
          .bytes = chase.all_threads * chase.steps * std::int64_t{sizeof(int)}},
         [&engine, chase](std::uint64_t seed) { return make_chase(engine, chase, seed); }});
  };
  const DeviceLimits limits = kernels::code_device(engine.site()).limits();
  const std::int64_t most_threads = limits.threads_per_block.value_or(kernels::usual_threads);
  const ChaseShape usual{scale.buffer_bytes, scale.threads, scale.steps,
                         static_cast<int>(std::min<std::int64_t>(most_threads, 128))};
  ChaseShape chase = usual;
  for (chase.threads = 32; chase.threads <= std::min<std::int64_t>(most_threads, 1024);
       chase.threads *= 2) {
    add("threads", chase.threads, chase);
  }
  chase = usual;
  for (const int kib : {8, 16, 32, 48, 64, 96, 160}) {
    chase.shared_bytes = kib << 10;
    // Some OpenCL drivers keep a few bytes of the whole for themselves.
    if (limits.shared_bytes_per_block_opt_in
            ? chase.shared_bytes <= limits.shared_bytes_per_block_opt_in
            : chase.shared_bytes < limits.shared_bytes_per_block) {
      add("shared_kib", kib, chase);
    }
  }
  chase = usual;
  for (const int words : kernels::chase_held_words) {
    chase.held_words = words;
    if (has_registers) {
      add("held_words", words, chase);
    }
  }
  return rows;
}

std::vector<Row> tile_rows(const Engine& engine, const Scale& scale,
                           const kernels::Processor& processor) {
  const std::int64_t size = scale.gemm_size;
  const GemmProblem problem = with_storage({.shape = {size, size, size}});
  std::vector<Row> rows;
  const auto add = [&](const std::string& id, const kernels::Tuning& tuning, unsigned parts) {
    rows.push_back({describe_gemm("occupancy/" + id, problem), [=, &engine](std::uint64_t seed) {
                      return make_tuned_gemm(engine, tuning, parts, problem, seed);
                    }});
  };
  for (const kernels::Tile& tile : kernels::tiles) {
    add("tile/" + tile.name(), {tile}, 1);
  }
  for (const kernels::Tuning& tuning : kernels::capped_tunings(processor)) {
    add(fmt::format("register_cap/{}", tuning.register_cap), tuning, 1);
  }
  if (processor.platform == Platform::cuda) {
    for (const unsigned parts : {2, 4, 8}) {
      add(fmt::format("green_context/1_of_{}", parts), kernels::default_tuning(processor), parts);
    }
  }
  return rows;
}

}  // namespace

std::vector<Row> gemm_rows(const Engine& engine, const std::vector<Shape>& shapes,
                           const std::vector<DType>& dtypes) {
  std::vector<Row> rows;
  for (const DType dtype : dtypes) {
    for (const Shape shape : shapes) {
      const GemmProblem problem = with_storage({.dtype = dtype, .shape = shape});
      rows.push_back({describe_gemm("gemm/" + to_string(problem), problem),
                      [&engine, problem](std::uint64_t seed) {
                        return std::make_unique<GemmWorkload>(engine.site(), engine.gemm(), problem,
                                                              seed);
                      }});
    }
  }
  return rows;
}

std::vector<Row> occupancy_rows(const Engine& engine, const Rig& rig) {
  const Scale scale = scale_of(engine, rig);
  const kernels::Processor processor = kernels::processor_of(engine);
  std::vector<Row> rows = chase_rows(engine, scale, processor.platform != Platform::opencl);
  if (processor.vector_width == 0) {
    append_all(rows, tile_rows(engine, scale, processor));
  }
  return rows;
}

std::vector<Row> driver_rows(const Engine& engine, const Rig& rig) {
  const Scale scale = scale_of(engine, rig);
  const kernels::Processor processor = kernels::processor_of(engine);
  const std::int64_t lanes = scale.threads;
  const int rounds = processor.vector_width > 0 ? 1024 : scale.steps;
  std::vector<Row> rows{
      {{.check = {"driver/empty_launch"}},
       [&engine](std::uint64_t /*seed*/) { return make_empty_launch(engine); }},
      {{.check = {"driver/copy"}, .bytes = 2 * scale.buffer_bytes},
       [=, &engine](std::uint64_t seed) { return make_copy(engine, scale.buffer_bytes, seed); }},
      {{.check = {"driver/fma"},
        .dtype = "f32",
        .flops =
            2.0 * kernels::fma_chains * kernels::fma_steps * static_cast<double>(lanes * rounds)},
       [=, &engine](std::uint64_t /*seed*/) { return make_fma(engine, lanes, rounds); }}};
  if (processor.platform == Platform::cuda) {
    rows.push_back({{.check = {"driver/load_ptx"}, .timer = "host-clock", .cache_mode = "cold"},
                    [&engine](std::uint64_t seed) { return make_ptx_load(engine, seed); }});
  }
  return rows;
}

}  // namespace gpuvet::bench
