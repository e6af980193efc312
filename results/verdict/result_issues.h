#pragma once

#include "results/verdict/verdict.h"

namespace gpuvet {

/// What keeps a result from passing, whatever it is compared with.
std::vector<Objection> objections_to(const Result& result);

}  // namespace gpuvet
