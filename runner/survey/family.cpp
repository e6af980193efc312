#include "runner/survey/family.h"

#include <algorithm>

#include "core/os/environment.h"
#include "core/os/files.h"
#include "core/text/text.h"
#include "model/device/pci_vendor.h"

namespace gpuvet {
namespace {

using Siblings = std::vector<const CandidateOutcome*>;

/// The outcomes of all the backends of the member's install, its own included.
Siblings siblings_of(const Candidate& member, const std::vector<CandidateOutcome>& outcomes) {
  Siblings siblings;
  for (const CandidateOutcome& outcome : outcomes) {
    if (outcome.candidate.runs_layers && outcome.candidate.target.pin == member.target.pin) {
      siblings.push_back(&outcome);
    }
  }
  return siblings;
}

bool any_device(const Siblings& siblings, const auto& matches) {
  return std::ranges::any_of(siblings, [&](const CandidateOutcome* sibling) {
    return std::ranges::any_of(sibling->visible, matches, &DeviceStack::device);
  });
}

/// Empty for a platform that any vendor's GPU may have.
std::string_view vendor_of_platform(Platform platform) {
  switch (platform) {
    case Platform::cuda: return pci_vendor::nvidia;
    case Platform::rocm: return pci_vendor::amd;
    case Platform::sycl: return pci_vendor::intel;
    default: return "";
  }
}

/// --device names a device, and not every backend has it. If it names a GPU, it does not also mean
/// the CPU, which is device 0 of its own backends.
void apply_selector(CandidateOutcome& member, const Siblings& siblings,
                    const DeviceSelector& selector) {
  const auto is_selected = [&](const DeviceInfo& device) { return selector.matches(device); };
  const auto is_selected_gpu = [&](const DeviceInfo& device) {
    return device.kind != DeviceKind::cpu && selector.matches(device);
  };
  if (member.candidate.platform == Platform::cpu && any_device(siblings, is_selected_gpu)) {
    member.runs.clear();
  }
  if (member.visible.empty() || any_device({&member}, is_selected)) {
    return;
  }
  if (any_device(siblings, is_selected)) {
    std::erase_if(member.failures, [](const ProbeFailure& failure) {
      return failure.diagnostic.code == diagnostic_code::no_device;
    });
  }
  for (ProbeFailure& failure : member.failures) {
    failure.demand.platform_required = true;
  }
}

/// Leaves out the backends that the install's program would not load.
Siblings enabled(Siblings siblings) {
  std::erase_if(siblings, [](const CandidateOutcome* one) { return one->candidate.is_disabled; });
  return siblings;
}

/// llama.cpp uses integrated GPUs only if it finds no other. --require still counts devices.
void excuse_integrated_gpus(CandidateOutcome& member, const Siblings& siblings) {
  const auto is_discrete = [](const DeviceInfo& device) {
    return device.kind != DeviceKind::cpu && !device.integrated;
  };
  const auto has_discrete_gpu = [&](const CandidateOutcome* one) {
    return std::ranges::any_of(one->runs, is_discrete, &Run::device);
  };
  const bool is_passed_over =
      member.candidate.required
          ? has_discrete_gpu(&member) && member.runs.size() >= member.required_devices
          : std::ranges::any_of(siblings, has_discrete_gpu);
  for (ProbeFailure& failure : member.failures) {
    failure.is_informational = failure.on_integrated_gpu && is_passed_over;
  }
}

/// Precondition: the member is a GPU's backend, and has no device.
void weigh_absence(CandidateOutcome& member, const Siblings& siblings,
                   const FindVendor& vendor_of) {
  const std::string_view vendor = vendor_of_platform(member.candidate.platform);
  const auto is_gpu = [](const DeviceInfo& device) { return device.kind != DeviceKind::cpu; };
  const bool is_driven = any_device(siblings, [&](const DeviceInfo& device) {
    return is_gpu(device) && (vendor.empty() || vendor_of(device) == vendor);
  });
  const bool has_idle_gpu = member.candidate.gpu_present && !is_driven;
  member.leaves_only_cpu =
      !any_device(siblings, is_gpu) && any_device(siblings, std::not_fn(is_gpu));
  for (ProbeFailure& failure : member.failures) {
    failure.demand.platform_required = failure.demand.platform_required || has_idle_gpu;
    if (has_idle_gpu) {
      failure.diagnostic.details.emplace_back(
          "note    this machine has a GPU for this backend, and no other backend drives it");
    }
    if (member.leaves_only_cpu) {
      failure.diagnostic.details.emplace_back("effect  llama.cpp would run on the CPU instead");
    }
  }
}

}  // namespace

std::string pci_vendor_of(const DeviceInfo& device) {
  const std::string root = value_of(current_environment(), sim_root_variable);
  return std::string(trim(
      try_read_file(root + "/sys/bus/pci/devices/" + device.pci_address + "/vendor").value_or("")));
}

void settle_members(std::vector<CandidateOutcome>& outcomes, const DeviceSelector& selector,
                    const FindVendor& vendor_of) {
  for (CandidateOutcome& outcome : outcomes) {
    const Candidate& member = outcome.candidate;
    if (member.role != TargetRole::family_member) {
      continue;
    }
    const Siblings siblings = siblings_of(member, outcomes);
    if (selector.text() != "all" && !member.required) {
      apply_selector(outcome, siblings, selector);
    }
    if (selector.text() == "all") {
      excuse_integrated_gpus(outcome, enabled(siblings));
    }
    if (member.platform != Platform::cpu && outcome.visible.empty() && !member.is_disabled) {
      weigh_absence(outcome, enabled(siblings), vendor_of);
    }
  }
}

}  // namespace gpuvet
