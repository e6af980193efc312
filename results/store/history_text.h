#pragma once

#include "results/store/history.h"

namespace gpuvet {

/// For a terminal.
std::string describe(const History& history);

}  // namespace gpuvet
