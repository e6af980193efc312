#pragma once

#include "results/history.h"

namespace gpuvet {

/// For a terminal.
std::string describe(const History& history);

}  // namespace gpuvet
