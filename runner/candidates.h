#pragma once

#include <vector>

#include "model/device/severity.h"
#include "model/protocol/message.h"

namespace gpuvet {

/// A target that the survey will probe.
struct Candidate {
  TargetSpec target;
  Platform platform;
  bool required;
  bool named = false;  // True if the user named it with --target.
  TargetRole role = TargetRole::blas;
};

/// Returns the named targets, followed by those that run by default. Throws UsageError.
std::vector<Candidate> choose_candidates(const RunConfig& config,
                                         const std::vector<CatalogEntry>& catalog);

/// Returns a run's label: the target's name, with its path and device index if it needs them to be
/// unique.
std::string label_for(const TargetSpec& target, const std::vector<Candidate>& candidates,
                      std::size_t visible_devices, int index);

}  // namespace gpuvet
