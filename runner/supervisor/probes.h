#pragma once

// Runs `gpuvet-probe`. Each question gets its own process, so that a crash affects no other.

#include <optional>
#include <string>
#include <vector>

#include "runner/supervisor/supervisor.h"

namespace gpuvet {

/// Lists the targets and vendor APIs. Throws Error if gpuvet-probe itself is broken.
message::Catalog read_catalog();

struct FamilyMembers {
  std::vector<FamilyMember> members;     // As Target::find_members gives them.
  std::optional<Diagnostic> diagnostic;  // Set if the install was not found.
};

FamilyMembers read_members(const std::string& python, const TargetSpec& family);

struct TargetProbe {
  std::vector<DeviceStack> visible;
  std::optional<Diagnostic> diagnostic;
  std::vector<KernelRecord> kernels;
  DeviceSetup setup;
  CardState card;
};

/// Loads only the platform's pinned driver. Returns a diagnostic if that fails. `user` is a target
/// whose install may bring the loader that a manifest needs.
std::optional<Diagnostic> probe_pin(const RunConfig& config, Platform platform,
                                    const TargetSpec& user);

/// Loads the task's target, and opens the device if the task selects exactly one.
TargetProbe probe_target(const WorkerTask& task);

/// Examines one vendor library, which is searched for as the task's target would.
ApiReport probe_api(const ApiEntry& api, WorkerTask task);

}  // namespace gpuvet
