#pragma once

#include "conformance/layer/test_case/layer_test_case.h"

namespace gpuvet::conformance {

using LayerPredicate = std::function<bool(const LayerTestCase&)>;

/// Searches for the smallest and simplest layer that still `fails`.
/// Precondition: fails(test) is true.
LayerTestCase shrink(const LayerTestCase& test, const LayerPredicate& fails);

/// Lists what shrinking could not remove, such as "q4_k, n from 9, experts, weights in Vulkan0".
/// It runs larger batches, to tell a kernel for one batch size from a kernel for many.
std::string describe_conditions(const LayerTestCase& shrunk, const std::string& weights_buffer,
                                const LayerPredicate& fails);

}  // namespace gpuvet::conformance
