#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/occupancy/architecture.h"

namespace gpuvet::kernels {

/// The resources that one block needs. No value is negative.
struct BlockResources {
  std::int64_t threads = 1;
  std::int64_t registers = 0;         // Per thread.
  std::int64_t shared_bytes = 0;      // Static and dynamic.
  std::int64_t scalar_registers = 0;  // Per wave, on AMD.
  std::int64_t barriers = 1;
};

enum class Limiter { waves, registers, scalar_registers, shared_memory, blocks, barriers };

constexpr EnumNames<Limiter, 6> names_of(Limiter /*tag*/) {
  return {{{Limiter::waves, "threads"},
           {Limiter::registers, "registers"},
           {Limiter::scalar_registers, "scalar registers"},
           {Limiter::shared_memory, "shared memory"},
           {Limiter::blocks, "blocks"},
           {Limiter::barriers, "barriers"}}};
}

struct Occupancy {
  int blocks = 0;  // `blocks` and `waves` are per multiprocessor.
  int waves = 0;
  /// The maximum per SIMD as AMD's compiler counts it, without rounding down to whole blocks.
  int waves_per_simd = 0;
  std::vector<std::string> limited_by;  // Names of Limiters.
};

/// Describes the limit that the block exceeds; nullopt if it fits.
std::optional<std::string> exceeded_limit(const Architecture& architecture,
                                          const BlockResources& block);

/// Returns zero blocks if the block exceeds a limit.
Occupancy occupancy_of(const Architecture& architecture, const BlockResources& block);

/// The most registers per thread that let `blocks` be resident, ignoring `block.registers`. Returns
/// nullopt if another resource prevents it. Precondition: `blocks` is positive.
std::optional<int> register_cap(const Architecture& architecture, BlockResources block, int blocks);

/// The number of waves that fit on one SIMD at this many registers per thread.
int waves_with_registers(const Architecture& architecture, std::int64_t registers);

int waves_in_block(const Architecture& architecture, const BlockResources& block);

}  // namespace gpuvet::kernels
