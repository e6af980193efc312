#pragma once

// What a pass of ggml's backends left out. Each text starts with "; ", to follow the coverage, and
// is empty if there is nothing to say.

#include <string>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// Such as "; ggml-blas declined calls in 12 checks". llama.cpp gives those to another backend.
std::string describe_declined_calls(const std::vector<Run>& runs);

/// Such as "; compared ggml-cuda", for the backend that `ab` or `bisect` took from a family.
std::string describe_compared_backend(const Result& result);

/// Such as "; ggml-cuda is unusable, so llama.cpp would run on the CPU instead".
std::string describe_unusable_backends(const Result& result);

}  // namespace gpuvet
