#pragma once

#include "results/store/history.h"

namespace gpuvet {

/// The history and its steps, for the terminal.
std::string describe(const History& history);

}  // namespace gpuvet
