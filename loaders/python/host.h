#pragma once

// A worker for a Python target runs inside the user's interpreter, which loads it as a library.
// python/gpuvet/_worker/host.py has the other side of this interface.

#include <array>

#include "loaders/custom/gemm.h"

namespace gpuvet::python {

/// A null-terminated answer from Python: JSON, or a traceback.
using Reply = std::array<char, 1 << 16>;

/// A status besides those of gemm.h.
inline constexpr int out_of_memory_status = -2;

/// The interpreter's callbacks. Any thread may call them. All but `load` return GPUVET_SUCCESS, or
/// else explain their status in the reply.
struct Host {
  /// Imports the function that the JSON request names, and replies with its description.
  void (*load)(const char* request, Reply* reply);
  /// A function that returns its product needs a copy into C. If `is_timed`, that waits for
  /// deliver().
  int (*gemm)(const gpuvet_gemm_call* call, int device, int is_timed, Reply* reply);
  /// Makes the copies that timed calls left, or with `discard` forgets them.
  int (*deliver)(int discard, Reply* reply);
};

/// Null unless an interpreter has loaded this worker.
inline const Host* host = nullptr;

}  // namespace gpuvet::python
