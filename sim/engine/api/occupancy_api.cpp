// Occupancy from the device's limits. It shares no code with kernels/, so each checks the other.

#include <algorithm>

#include "core/rounding.h"
#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"

namespace gpuvet::sim::engine {
namespace {

std::int64_t nvidia_blocks(const DeviceSpec& device, std::int64_t warps, int registers,
                           std::int64_t bytes) {
  const Limits& limits = device.limits;
  const std::int64_t warps_in_quarter =
      limits.registers_per_multiprocessor / 4 / round_up(std::int64_t{32} * registers, 256);
  const std::int64_t held =
      round_up(bytes + limits.reserved_shared_bytes_per_block, device.major >= 8 ? 128 : 256);
  return std::min({std::int64_t{limits.blocks_per_multiprocessor},
                   limits.threads_per_multiprocessor / 32 / warps, 4 * warps_in_quarter / warps,
                   held > 0 ? limits.shared_bytes_per_multiprocessor / held : INT32_MAX});
}

/// Follows HIP's runtime: at most 8 waves per SIMD before RDNA, and one compute unit's LDS.
std::int64_t amd_blocks(const DeviceSpec& device, std::int64_t waves, int registers,
                        std::int64_t bytes) {
  const bool is_rdna = device.major >= 10;
  const bool is_cdna2 = device.minor >= 4 || device.architecture.starts_with("gfx90a");
  const std::int64_t file = is_rdna ? 1024 : is_cdna2 ? 512 : 256;
  const std::int64_t on_simd =
      std::min<std::int64_t>(is_rdna ? 16 : 8, file / round_up(registers, file / 64));
  return std::min(4 * on_simd / waves,
                  bytes > 0 ? device.limits.shared_bytes_per_multiprocessor / bytes : INT32_MAX);
}

}  // namespace

Outcome max_active_blocks(const Call& call, int* blocks, FunctionHandle function, int threads,
                          std::size_t dynamic_bytes) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    const Function& kernel = machine.functions.at(function);
    require(blocks != nullptr && threads > 0, Status::invalid_value);
    const DeviceSpec& device = machine.scenario.devices[kernel.device];
    *blocks = 0;
    if (threads <= device.limits.threads_per_block &&
        std::cmp_less_equal(dynamic_bytes, kernel.max_dynamic_shared_bytes)) {
      *blocks = static_cast<int>((call.vendor == Vendor::nvidia ? nvidia_blocks : amd_blocks)(
          device, divide_up(threads, std::max(device.limits.warp_size, 1)), kernel.registers(),
          kernel.static_shared_bytes + static_cast<std::int64_t>(dynamic_bytes)));
    }
  });
}

}  // namespace gpuvet::sim::engine
