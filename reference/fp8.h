#pragma once

#include <cstddef>

#include "model/dtype.h"

namespace gpuvet {

// Precondition of both functions: `number` is one of the four FP8 formats.

double decode_fp8(Number number, std::byte code);

/// Rounds to the nearest finite value, with ties to even. NaN stays NaN.
std::byte encode_fp8(Number number, double value);

}  // namespace gpuvet
