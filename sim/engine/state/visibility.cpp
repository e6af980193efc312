#include "sim/engine/state/visibility.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

bool is_named_by(const std::string& entry, const DeviceSpec& device, Vendor vendor) {
  const auto abbreviates = [&](std::string_view prefix, const Uuid& uuid) {
    return entry.starts_with(prefix) && entry.size() > prefix.size() &&
           to_lower(uuid_name(prefix, uuid, vendor)).starts_with(to_lower(entry));
  };
  return abbreviates("GPU-", device.uuid) ||
         (device.mig_uuid && abbreviates("MIG-", *device.mig_uuid));
}

/// Returns nullopt unless the entry selects exactly one candidate.
std::optional<int> pick_device(const Scenario& scenario, const std::vector<int>& candidates,
                               const std::string& entry) {
  if (const auto index = parse_integer(entry)) {
    return *index >= 0 && *index < std::ssize(candidates) ? std::optional(candidates[*index])
                                                          : std::nullopt;
  }
  const auto is_named = [&](int device) {
    return is_named_by(entry, scenario.devices[device], scenario.vendor);
  };
  return std::ranges::count_if(candidates, is_named) == 1
             ? std::optional(*std::ranges::find_if(candidates, is_named))
             : std::nullopt;
}

std::vector<int> filter_devices(const Scenario& scenario, const std::vector<int>& candidates,
                                const char* list) {
  if (list == nullptr) {
    return candidates;
  }
  std::vector<int> chosen;
  for (const std::string& entry : split(list, ',')) {
    const auto device = pick_device(scenario, candidates, std::string(trim(entry)));
    if (!device || std::ranges::count(chosen, *device) != 0) {
      break;
    }
    chosen.push_back(*device);
  }
  return chosen;
}

}  // namespace

std::vector<int> read_visible_devices(const Scenario& scenario) {
  std::vector<int> devices(scenario.gpu_present ? scenario.devices.size() : 0);
  std::iota(devices.begin(), devices.end(), 0);
  if (scenario.vendor == Vendor::nvidia) {
    return filter_devices(scenario, devices, std::getenv("CUDA_VISIBLE_DEVICES"));
  }
  devices = filter_devices(scenario, devices, std::getenv("ROCR_VISIBLE_DEVICES"));
  // HIP indexes the devices that ROCR_VISIBLE_DEVICES leaves, and treats an empty variable as
  // unset.
  for (const char* variable : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    if (const char* const list = std::getenv(variable); list != nullptr && *list != '\0') {
      return filter_devices(scenario, devices, list);
    }
  }
  return devices;
}

}  // namespace gpuvet::sim
