#pragma once

#include "results/waivers.h"
#include "worker/worker.h"

namespace gpuvet::conformance {

/// What the suites test. GoogleTest builds its fixtures with no arguments, so main() sets this.
struct Subject {
  const Worker* worker = nullptr;      // Set before GoogleTest makes its cases.
  const Engine* engine = nullptr;      // Set while they run, except for the loader suites alone.
  const Rig* rig = nullptr;            // Likewise.
  std::unique_ptr<Operands> operands;  // For that engine, once a case has asked for them.
  std::vector<Waiver> waivers;         // Those in force for that rig.
  std::optional<CaseResult> reported;  // By the case that is running.
};

inline Subject subject;

}  // namespace gpuvet::conformance
