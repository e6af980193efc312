#pragma once

// Libraries load kernels lazily, so only a call shows whether they have any for the device. Both
// functions throw LoadError if every call is declined, or VendorError.

#include <optional>

#include "loaders/api/device_context.h"

namespace gpuvet {

/// `missing_kernels`, if set, explains why the library declines.
void run_first_gemm(const GemmContext& context, const std::optional<Diagnostic>& missing_kernels);

/// Runs ggml's own matrix-vector kernel, and a product that it may hand to a BLAS.
void run_first_layers(const DeviceContext& context);

}  // namespace gpuvet
