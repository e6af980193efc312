#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/device/severity.h"
#include "runner/supervisor/probes.h"

namespace gpuvet {

/// A target that the survey will probe.
struct Candidate {
  TargetSpec target;
  Platform platform;
  bool required;
  bool named = false;  // True if the user named it with --target.
  TargetRole role = TargetRole::blas;
  bool runs_layers = false;
  bool gpu_present = false;  // Set only for a family's member.
  /// True for what `doctor` looks for unasked, and so must not judge the machine by.
  bool is_informational = false;
  std::optional<Diagnostic> refusal;  // Why there is nothing to probe.
  std::optional<GgmlRole> ggml_role;
  bool is_disabled = false;  // As for FamilyMember, unless it is required.
  bool runs_in_python = false;
};

using FindMembers = std::function<FamilyMembers(const TargetSpec& family)>;

/// Returns the named targets, with each family replaced by its members, followed by those that run
/// by default. Throws UsageError.
std::vector<Candidate> choose_candidates(const RunConfig& config,
                                         const std::vector<CatalogEntry>& catalog,
                                         const FindMembers& find_members);

/// Returns a run's label: the target's name, with its path and device index if it needs them to be
/// unique.
std::string label_for(const TargetSpec& target, const std::vector<Candidate>& candidates,
                      std::size_t visible_devices, int index);

}  // namespace gpuvet
