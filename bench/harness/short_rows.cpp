#include "bench/harness/rows.h"
#include "core/lists.h"

namespace gpuvet::bench {

std::vector<Row> short_rows(const GemmContext& engine, Operands& operands,
                            const DeviceStack& device_stack, const Target& target) {
  if (target.platform == Platform::cpu) {
    return {};
  }
  std::vector<Row> rows = driver_rows(engine, operands, device_stack, target, {});
  std::vector<std::string> wanted{"driver/create_handle", "driver/gemm_latency"};
  // What does not depend on the GEMM library is timed once for each device, not for each library.
  if (target.own_kernels) {
    append_all(rows, occupancy_rows(engine, operands, device_stack));
    wanted = {"driver/empty_launch",   "driver/launch_latency",   "driver/load_module",
              "driver/allocate",       "driver/upload_pinned",    "driver/download_pinned",
              "occupancy/threads/256", "occupancy/shared_kib/32", "occupancy/register_cap/128"};
  }
  std::erase_if(rows, [&](const Row& row) {
    return std::ranges::count(wanted, row.description.check.id) == 0;
  });
  return rows;
}

}  // namespace gpuvet::bench
