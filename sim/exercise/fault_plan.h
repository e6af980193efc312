#pragma once

#include "sim/exercise/healthy_run.h"

namespace gpuvet::sim {

struct FaultPlan {
  std::vector<FaultRun> runs;
  std::size_t symbols_left_out = 0;  // Functions that are looked up, never called, and not sampled.
};

/// Returns a run for each fault that can affect what the program used in its healthy run.
FaultPlan plan_faults(const HealthyRun& healthy);

}  // namespace gpuvet::sim
