#pragma once

// The macros of kernels/device/dialect.cu, redefined to run a kernel as a member of a C++ class.
// Each thread of a block is a coroutine that yields to the next thread at a barrier.

#include <bit>
#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <utility>

namespace gpuvet::sim::host {

using Index = std::int64_t;
using Bits = std::uint64_t;
using std::size_t;

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's
struct alignas(16) float4 {
  float x, y, z, w;
};

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

struct TeamThread {
  struct promise_type {
    TeamThread get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::terminate(); }
  };

  std::coroutine_handle<> handle;
};
// NOLINTEND(readability-identifier-naming)

/// The thread that is running. Only one kernel runs at a time, under the engine's lock.
struct Position {
  Index block = 0;
  int thread = 0;
  int threads = 1;
  unsigned* dynamic_shared = nullptr;
};

inline Position position;

}  // namespace gpuvet::sim::host

#define KERNEL_NAME run
#define KERNEL static void
#define TEAM_KERNEL(threads) static TeamThread
#define DEVICE static
#define GLOBAL
#define SHARED
#define SHARED_ARRAY alignas(16) static
#define DYNAMIC_SHARED_PARAMETER(name)
#define DYNAMIC_SHARED_ARRAY(name) unsigned* const name = position.dynamic_shared  // NOLINT
#define BARRIER() co_await std::suspend_always()
#define THREAD position.thread
#define BLOCK position.block
#define BLOCK_THREADS position.threads
// Not fused, so that every host gets the same bits quickly.
#define FMA(a, b, c) ((a) * (b) + (c))
#define ATOMIC_ADD(address, value) std::exchange(*(address), *(address) + (value))
#define AS_FLOAT std::bit_cast<float>
#define AS_DOUBLE std::bit_cast<double>
#define UNROLL
#define NO_UNROLL
