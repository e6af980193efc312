#pragma once

#include <functional>

#include "conformance/gemm/test_case/trial.h"

namespace gpuvet::conformance {

/// The smallest and plainest trial that it finds `fails` true for, within a few seconds' work.
/// Precondition: it is true for `trial`.
Trial shrink(Trial trial, const std::function<bool(const Trial&)>& fails);

/// What a shrunk trial still has that the plainest has not, such as "f64, transposed B". Sizes are
/// left out, since one fault shows at many.
std::string describe_conditions(const Trial& trial);

}  // namespace gpuvet::conformance
