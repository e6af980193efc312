#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/occupancy/architecture.h"

namespace gpuvet::kernels {

/// What one block needs. No figure is negative.
struct Footprint {
  std::int64_t threads = 1;
  std::int64_t registers = 0;         // For each thread.
  std::int64_t shared_bytes = 0;      // Static and dynamic.
  std::int64_t scalar_registers = 0;  // For each wave, on AMD.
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
  int blocks = 0;  // On one multiprocessor, like the next.
  int waves = 0;
  /// The most on one SIMD, as AMD's compiler counts: registers are not rounded to whole blocks.
  int waves_per_simd = 0;
  std::vector<std::string> limited_by;  // Names of Limiters.
};

/// The limit that a launch breaks; nothing if it fits.
std::optional<std::string> broken_limit(const Architecture& architecture, const Footprint& block);

/// No blocks if a limit is broken.
Occupancy occupancy_of(const Architecture& architecture, const Footprint& block);

/// The most registers for each thread that let `blocks` be resident, whatever `block` has now.
/// Nothing if another resource forbids that many. Precondition: `blocks` is positive.
std::optional<int> register_cap(const Architecture& architecture, Footprint block, int blocks);

/// The waves of that many registers for each thread that one SIMD holds.
int waves_with_registers(const Architecture& architecture, std::int64_t registers);

int waves_in_block(const Architecture& architecture, const Footprint& block);

}  // namespace gpuvet::kernels
