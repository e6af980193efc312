#pragma once

#include "model/waivers/waivers.h"
#include "worker/worker.h"

namespace gpuvet::conformance {

/// The state of the case that is running.
struct RunningCase {
  std::string id;  // Empty between cases.
  std::optional<DType> dtype;
  std::string requested;  // The id of the user's problem that the case checks, if any.
  std::optional<CaseResult> reported;
  /// The index in the case's problem list at which a restarted worker would resume. Empty if no
  /// problem is left.
  std::optional<std::int64_t> next_problem;
  bool is_first = false;  // True for this process's first case, to which a Resumption applies.

  std::string gemm_type() const { return dtype ? std::string(name_of(*dtype)) : ""; }
};

/// The target and device under test. It is global because GoogleTest constructs fixtures with no
/// arguments.
struct Session {
  const Worker* worker = nullptr;  // Set before GoogleTest instantiates its cases.
  /// Both are null when only the `loader` suite runs, since that needs no device.
  const GemmContext* context = nullptr;
  const DeviceStack* device_stack = nullptr;
  std::unique_ptr<Operands> operands;  // Created on first use, by shared_operands().
  std::vector<Waiver> waivers;         // The waivers that apply to this device.
  std::vector<CaseResult> results;     // The cases that have finished on this device.
  RunningCase running;
};

inline Session session;

inline const DeviceContext& device_context() {
  return *session.context;
}

inline const GemmContext& gemm_context() {
  return *session.context;
}

}  // namespace gpuvet::conformance
