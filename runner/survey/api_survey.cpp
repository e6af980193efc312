#include "runner/survey/api_survey.h"

#include <algorithm>

namespace gpuvet {
namespace {

/// Matches a monitoring library's GPUs to the driver's. NVML and AMD SMI number GPUs in their own
/// way, and also list those that a visibility variable hides.
void match_to_driver(ApiReport& monitor, const std::vector<ApiDevice>& drivers_devices) {
  for (ApiDevice& gpu : monitor.devices) {
    for (const ApiDevice& device : drivers_devices) {
      const bool is_same = gpu.pci_address.empty()
                               ? gpu.uuid == device.uuid || gpu.uuid == device.parent_uuid
                               : gpu.pci_address == device.pci_address;
      if (gpu.readings && is_same) {
        gpu.driver_indices.push_back(device.index);
      }
    }
  }
}

/// Two pins of one target often share a library. Readings are ignored, because they always differ.
bool is_duplicate(const ApiReport& first, const ApiReport& second) {
  return first.api == second.api && first.library.path == second.library.path &&
         first.diagnostic == second.diagnostic;
}

}  // namespace

void ApiSurvey::start(Platform platform, const WorkerTask& task) {
  for (const ApiEntry& api : apis_) {
    if (api.platform == platform) {
      pending_.emplace_back(&api, std::async(std::launch::async, probe_api, api, task));
    }
  }
}

std::vector<ApiReport> ApiSurvey::finish() {
  std::vector<ApiReport> reports;
  std::vector<ApiDevice> drivers_devices;  // A platform's driver is the first of its APIs.
  for (auto& [api, future] : pending_) {
    ApiReport report = future.get();
    if (api->is_driver) {
      drivers_devices = report.devices;
    }
    match_to_driver(report, drivers_devices);
    if (std::ranges::none_of(reports,
                             [&](const ApiReport& other) { return is_duplicate(other, report); })) {
      reports.push_back(std::move(report));
    }
  }
  return reports;
}

}  // namespace gpuvet
