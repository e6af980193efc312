#pragma once

// Our kernels, each with the parameters that it is built with.

#include <array>
#include <string>
#include <vector>

#include "model/config/selection.h"

namespace gpuvet::kernels {

/// What the choice of a kernel depends on.
struct Processor {
  Platform platform{};
  std::string architecture;  // Without features; empty on OpenCL.
  int wave_size = 32;
  int vector_width = 0;  // Floats, where the kernels for a CPU are to run; else 0.
  int vector_depth = 0;  // Likewise: the products that their GEMM packs at a time.
};

/// For such as "sm_90" or "gfx942:xnack-", whether or not the occupancy model knows it.
Processor gpu_processor(Platform platform, const std::string& architecture);

/// `width` is the device's own, which need not be one that OpenCL C has a vector for.
Processor cpu_processor(int width, std::int64_t local_bytes);

inline constexpr int usual_threads = 256;

struct KernelSpec {
  std::string name;
  std::string text;  // The whole program.
  int threads = 0;   // In a block: the only size that it takes, or its usual one.
  int register_cap = 0;
};

/// A block's part of C, the products that it takes at a time, and a thread's part.
struct Tile {
  int m, n, k, thread_m, thread_n;

  int threads() const { return m / thread_m * (n / thread_n); }
  /// Such as "128x128x8_8x16".
  std::string name() const;
};

inline constexpr std::array<Tile, 3> tiles{
    {{128, 128, 8, 8, 16}, {128, 128, 8, 8, 8}, {64, 64, 8, 4, 8}}};

struct Tuning {
  Tile tile;
  int register_cap = 0;  // 0 for none.
};

Tuning default_tuning(const Processor& processor);

/// The default tile under each cap that the occupancy sweep tries. None on OpenCL, which has no
/// caps.
std::vector<Tuning> capped_tunings(const Processor& processor);

KernelSpec tile_gemm(const Processor& processor, const Tuning& tuning, bool transpose_a = false,
                     bool transpose_b = false);
KernelSpec small_gemm();

/// The columns of C that vector_gemm keeps in registers.
int vector_columns(const Processor& processor);
KernelSpec vector_gemm(const Processor& processor);

/// The kernel of a large GEMM with neither operand transposed.
KernelSpec main_gemm(const Processor& processor);

KernelSpec empty_probe();
KernelSpec copy_probe();

inline constexpr int fma_chains = 12;
inline constexpr int fma_steps = 16;
KernelSpec fma_probe(const Processor& processor);

/// The words that a thread of each variant holds. All fit the registers of a block of 1024 on AMD.
inline constexpr std::array chase_held_words{8, 40, 72, 104};
KernelSpec chase_probe(int held_words);

/// The elements that each thread of the two operand kernels takes.
inline constexpr int operand_elements_per_thread = 32;
KernelSpec fill_kernel();
KernelSpec compare_kernel();

/// Every kernel that a conformance run or a sweep may ask for.
std::vector<KernelSpec> all_kernels(const Processor& processor);

}  // namespace gpuvet::kernels
