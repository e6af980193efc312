#pragma once

// The backends of one ggml stand in for each other, so each is judged by what the others found.

#include <functional>
#include <string>
#include <vector>

#include "model/result/result.h"
#include "runner/survey/candidates.h"

namespace gpuvet {

struct ProbeFailure {
  Diagnostic diagnostic;
  TargetExpectation demand;
  bool on_integrated_gpu = false;
  bool is_informational = false;  // As for Candidate.
};

/// What the survey found of one candidate.
struct CandidateOutcome {
  Candidate candidate;
  std::vector<DeviceStack> visible;  // Whether or not --device selects them.
  std::vector<Run> runs;
  std::vector<ProbeFailure> failures;
  std::optional<Diagnostic> unlisted_gpus;
  std::size_t required_devices = 0;  // By --require.
  bool leaves_only_cpu = false;      // As for UnusableTarget.
};

/// Returns a value from pci_vendor, or "" if it is unknown.
using FindVendor = std::function<std::string(const DeviceInfo&)>;

/// Asks the kernel.
std::string pci_vendor_of(const DeviceInfo& device);

/// Makes a family's member required if the machine has its GPU and no other member drives that.
/// Drops the members that --device does not mean, and excuses an integrated GPU that llama.cpp
/// would pass over.
void settle_members(std::vector<CandidateOutcome>& outcomes, const DeviceSelector& selector,
                    const FindVendor& vendor_of = pci_vendor_of);

}  // namespace gpuvet
