#pragma once

// What --verbose adds to the summary of a result.

#include "model/result/result.h"

namespace gpuvet {

/// For each run: the file of each library, and the outcome of every check.
std::string describe_every_check(const Result& result);

/// For each library that was not found: every folder that was searched.
std::string describe_every_search(const Result& result);

}  // namespace gpuvet
