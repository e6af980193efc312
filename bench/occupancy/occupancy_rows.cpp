#include <fmt/format.h>

#include "bench/gemm/tuned_workloads.h"
#include "bench/harness/common_rows.h"
#include "bench/occupancy/probe_workloads.h"
#include "core/lists.h"

namespace gpuvet::bench {
namespace {

std::vector<Row> chase_rows(const GemmContext& engine, const Scale& scale, bool has_registers) {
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

std::vector<Row> tile_rows(const GemmContext& engine, Operands& operands, const Scale& scale,
                           const kernels::Processor& processor) {
  const std::int64_t size = scale.gemm_size;
  const GemmProblem problem = with_storage({.shape = {size, size, size}});
  std::vector<Row> rows;
  const auto add = [&](const std::string& id, const kernels::Tuning& tuning, unsigned parts) {
    rows.push_back({describe_gemm("occupancy/" + id, problem, operands),
                    [=, &engine, &operands](std::uint64_t seed) {
                      return make_tuned_gemm(engine, operands, tuning, parts, problem, seed);
                    }});
    if (parts > 1) {
      rows.back().description.operands = "host";
    }
  };
  for (const kernels::Tile& tile : kernels::tiles) {
    add("tile/" + tile.name(), {tile}, 1);
  }
  for (const kernels::Tuning& tuning : kernels::capped_tunings(processor)) {
    add(fmt::format("register_cap/{}", tuning.register_cap), tuning, 1);
  }
  if (descriptor_of(processor.platform).kernels.has_partitions) {
    for (const unsigned parts : {2, 4, 8}) {
      add(fmt::format("green_context/1_of_{}", parts), kernels::default_tuning(processor), parts);
    }
  }
  return rows;
}

}  // namespace

std::vector<Row> occupancy_rows(const GemmContext& engine, Operands& operands,
                                const DeviceStack& device_stack) {
  const Scale scale = scale_of(engine, device_stack);
  const kernels::Processor processor = kernels::processor_of(engine);
  std::vector<Row> rows =
      chase_rows(engine, scale, descriptor_of(processor.platform).loads_images());
  if (processor.vector_width == 0) {
    append_all(rows, tile_rows(engine, operands, scale, processor));
  }
  return rows;
}

}  // namespace gpuvet::bench
