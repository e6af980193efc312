#pragma once

#include "sim/exercise/rehearsal.h"

namespace gpuvet::sim {

struct FaultPlan {
  std::vector<Trial> trials;
  std::size_t symbols_left_out = 0;  // Of those that it binds and never calls.
};

/// A trial for each fault that can touch what the program used in the rehearsal.
FaultPlan plan_faults(const Rehearsal& rehearsal);

}  // namespace gpuvet::sim
