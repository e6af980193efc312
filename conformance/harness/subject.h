#pragma once

#include "model/waivers/waivers.h"
#include "worker/worker.h"

namespace gpuvet::conformance {

/// What the running case has said so far.
struct RunningCase {
  std::string id;  // Empty between cases.
  std::optional<DType> dtype;
  std::string requested;
  std::optional<CaseResult> reported;
  /// Where a fresh worker would take up the case's list of problems; empty if none is left.
  std::optional<std::int64_t> next_problem;
  bool is_first = false;  // In this process, so the options' Resumption is about it.

  std::string gemm_type() const { return dtype ? std::string(name_of(*dtype)) : ""; }
};

/// What the suites test. GoogleTest builds its fixtures with no arguments, so main() sets this.
struct Subject {
  const Worker* worker = nullptr;       // Set before GoogleTest makes its cases.
  const GemmContext* engine = nullptr;  // Set while they run, except for the loader suites alone.
  const DeviceStack* device_stack = nullptr;  // Likewise.
  std::unique_ptr<Operands> operands;         // For that engine, once a case has asked for them.
  std::vector<Waiver> waivers;                // Those in force for that rig.
  std::vector<CaseResult> results;            // Of the cases that have ended on that rig.
  RunningCase running;
};

inline Subject subject;

}  // namespace gpuvet::conformance
