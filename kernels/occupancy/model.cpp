#include "kernels/occupancy/model.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/rounding.h"

namespace gpuvet::kernels {
namespace {

int waves_with_scalars(const Architecture& architecture, std::int64_t registers) {
  const int waves = registers <= 80 ? 10 : registers <= 88 ? 9 : registers <= 100 ? 8 : 7;
  return architecture.shares_scalar_registers ? std::min(waves, architecture.waves_per_simd)
                                              : architecture.waves_per_simd;
}

/// The number of blocks that each resource alone would allow. Omits resources that set no limit.
std::map<Limiter, std::int64_t> blocks_by_limiter(const Architecture& architecture,
                                                  const BlockResources& block) {
  const int waves = waves_in_block(architecture, block);
  std::map<Limiter, std::int64_t> blocks{{Limiter::waves, architecture.waves() / waves},
                                         {Limiter::blocks, architecture.blocks}};
  for (const auto& [limiter, per_simd] :
       {std::pair{Limiter::registers, waves_with_registers(architecture, block.registers)},
        {Limiter::scalar_registers, waves_with_scalars(architecture, block.scalar_registers)}}) {
    if (per_simd < architecture.waves_per_simd) {
      blocks[limiter] = simds_per_multiprocessor * per_simd / waves;
    }
  }
  if (const std::int64_t bytes = block.shared_bytes + architecture.reserved_shared_bytes;
      bytes > 0) {
    blocks[Limiter::shared_memory] =
        architecture.shared_bytes / round_up(bytes, architecture.shared_granule);
  }
  const std::int64_t barriers =
      architecture.has_named_barriers ? block.barriers : std::min(waves - 1, 1);
  if (architecture.barriers > 0 && barriers > 0) {
    blocks[Limiter::barriers] = architecture.barriers / barriers;
  }
  return blocks;
}

std::int64_t fewest(const std::map<Limiter, std::int64_t>& blocks) {
  return std::ranges::min_element(blocks, {}, [](const auto& entry) { return entry.second; })
      ->second;
}

}  // namespace

int waves_in_block(const Architecture& architecture, const BlockResources& block) {
  return static_cast<int>(divide_up(block.threads, architecture.wave_size));
}

int waves_with_registers(const Architecture& architecture, std::int64_t registers) {
  const std::int64_t allocated =
      round_up(std::max<std::int64_t>(registers, 1), architecture.register_granule);
  return std::min(static_cast<int>(architecture.registers_per_lane / allocated),
                  architecture.waves_per_simd);
}

std::optional<std::string> exceeded_limit(const Architecture& architecture,
                                          const BlockResources& block) {
  const auto over = [&](std::int64_t asked, const char* what, int limit) {
    return fmt::format("{} {} are over {}'s limit of {}", asked, what, architecture.name, limit);
  };
  if (block.threads < 1) {
    return "a block needs at least one thread";
  }
  if (block.threads > max_threads_per_block) {
    return over(block.threads, "threads per block", max_threads_per_block);
  }
  if (block.registers > architecture.registers_per_thread) {
    return over(block.registers, "registers per thread", architecture.registers_per_thread);
  }
  if (block.shared_bytes > architecture.shared_bytes_per_block) {
    return over(block.shared_bytes, "bytes of shared memory per block",
                architecture.shared_bytes_per_block);
  }
  const int max_threads = waves_with_registers(architecture, block.registers) *
                          simds_per_multiprocessor * architecture.wave_size;
  if (block.threads > max_threads) {
    return fmt::format("{} at {} registers per thread",
                       over(block.threads, "threads per block", max_threads), block.registers);
  }
  return std::nullopt;
}

Occupancy occupancy_of(const Architecture& architecture, const BlockResources& block) {
  if (exceeded_limit(architecture, block)) {
    return {};
  }
  std::map<Limiter, std::int64_t> blocks = blocks_by_limiter(architecture, block);
  const int waves = waves_in_block(architecture, block);
  Occupancy occupancy{.blocks = static_cast<int>(fewest(blocks))};
  occupancy.waves = occupancy.blocks * waves;
  for (const auto& [limiter, allowed] : blocks) {
    if (allowed == occupancy.blocks) {
      occupancy.limited_by.emplace_back(name_of(limiter));
    }
  }
  blocks.erase(Limiter::registers);
  blocks.erase(Limiter::scalar_registers);
  occupancy.waves_per_simd =
      std::min({static_cast<int>(divide_up(fewest(blocks) * waves, simds_per_multiprocessor)),
                waves_with_registers(architecture, block.registers),
                waves_with_scalars(architecture, block.scalar_registers)});
  return occupancy;
}

std::optional<int> register_cap(const Architecture& architecture, BlockResources block,
                                int blocks) {
  for (int cap = architecture.registers_per_thread; cap > 0; --cap) {
    block.registers = cap;
    if (occupancy_of(architecture, block).blocks >= blocks) {
      return cap;
    }
  }
  return std::nullopt;
}

}  // namespace gpuvet::kernels
