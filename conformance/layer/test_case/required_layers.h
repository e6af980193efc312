#pragma once

#include "conformance/layer/test_case/layer_test_case.h"
#include "loaders/api/errors.h"

namespace gpuvet::conformance {

/// Returns why a healthy backend would not have refused `problem`, or nullopt if it may. ggml lets
/// a backend decline any call, and then falls back on the CPU backend. So that one must take every
/// ordinary layer, and any other must take at least one.
std::optional<std::string> why_layer_is_required(const GemmProblem& problem,
                                                 const Unsupported& refusal, bool is_cpu_backend,
                                                 const LayerFactory& create);

}  // namespace gpuvet::conformance
