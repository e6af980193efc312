#pragma once

// What a program pays before its first GEMM. Each is checked by a product that uses what it made.

#include "bench/harness/workload.h"

namespace gpuvet::bench {

/// `start_time` is what this process took from opening the first library to having the engine.
std::unique_ptr<Workload> make_start(const GemmContext& engine, Seconds start_time,
                                     std::uint64_t seed);

/// A call releases a BLAS handle and makes another.
std::unique_ptr<Workload> make_handle_creation(const GemmContext& engine, std::uint64_t seed);

enum class Image { compiled, ptx };

/// A call unloads our GEMM and loads it again. Precondition: the target runs our kernels.
std::unique_ptr<Workload> make_module_load(const GemmContext& engine, Image image,
                                           std::uint64_t seed);

}  // namespace gpuvet::bench
