#pragma once

#include <cstddef>

#include "model/dtype.h"

namespace gpuvet {

// Precondition of both: `number` is one of the four formats of FP8.

double decode_fp8(Number number, std::byte code);

/// The nearest finite value, with ties to even; NaN for NaN.
std::byte encode_fp8(Number number, double value);

}  // namespace gpuvet
