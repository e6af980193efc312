#pragma once

// The probe kernels, on a target that runs our own.

#include "bench/harness/workload.h"
#include "kernels/catalog.h"

namespace gpuvet::bench {

enum class Waiting { at_the_end, after_each };

std::unique_ptr<Workload> make_empty_launch(const GemmContext& engine, Waiting waiting);

/// `bytes` is a multiple of 4096.
std::unique_ptr<Workload> make_copy(const GemmContext& engine, Operands& operands,
                                    std::int64_t bytes, std::uint64_t seed);

/// Each of the `lanes`, a multiple of 256, runs its own chains of multiply-adds.
std::unique_ptr<Workload> make_fma(const GemmContext& engine, std::int64_t lanes, int rounds);

struct ChaseShape {
  std::int64_t table_bytes;  // A power of two.
  std::int64_t all_threads;
  int steps;
  int threads;  // In a block.
  int shared_bytes = 0;
  int held_words = kernels::chase_held_words.front();
};

std::unique_ptr<Workload> make_chase(const GemmContext& engine, const ChaseShape& shape,
                                     std::uint64_t seed);

}  // namespace gpuvet::bench
