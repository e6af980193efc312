#pragma once

#include "results/store/history.h"

namespace gpuvet {

/// Such as "cuBLAS 13.0, first run on 2026-01-31 14:05 UTC".
std::string describe_place(const Step& step);

/// The history and its steps, for the terminal.
std::string describe(const History& history);

}  // namespace gpuvet
