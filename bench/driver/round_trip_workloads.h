#pragma once

// Calls that the host waits for, one at a time.

#include "bench/harness/workload.h"

namespace gpuvet::bench {

/// A call frees a buffer and allocates another.
std::unique_ptr<Workload> make_allocation(const GemmContext& engine, std::size_t bytes);

enum class Direction { upload, download };
enum class HostMemory { pageable, pinned };

std::unique_ptr<Workload> make_transfer(const GemmContext& engine, Direction direction,
                                        HostMemory memory, std::size_t bytes, std::uint64_t seed);

/// Precondition: that of GemmWorkload.
std::unique_ptr<Workload> make_awaited_gemm(const GemmContext& engine, Operands& operands,
                                            const GemmProblem& problem, std::uint64_t seed);

/// A call takes n vectors of k from the host through an m x k layer in f32, and back.
std::unique_ptr<Workload> make_linear_layer(const GemmContext& engine, Shape shape,
                                            std::uint64_t seed);

}  // namespace gpuvet::bench
