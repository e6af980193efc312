#include "runner/api_survey.h"

#include <algorithm>

namespace gpuvet {
namespace {

/// A monitor numbers the GPUs in its own way, and sees those that a variable hides.
void join_to_driver(ApiReport& monitor, const std::vector<ApiDevice>& drivers_devices) {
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

/// Two pins of one target often share a library. A monitor's readings differ from call to call.
bool says_the_same(const ApiReport& first, const ApiReport& second) {
  return first.api == second.api && first.library.path == second.library.path &&
         first.problem == second.problem;
}

}  // namespace

void ApiSurvey::start(Platform platform, const TargetSpec& target) {
  for (const ApiEntry& api : apis_) {
    if (api.platform == platform) {
      pending_.emplace_back(
          &api, std::async(std::launch::async, &Prober::probe_api, &prober_, api, target));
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
    join_to_driver(report, drivers_devices);
    if (std::ranges::none_of(
            reports, [&](const ApiReport& other) { return says_the_same(other, report); })) {
      reports.push_back(std::move(report));
    }
  }
  return reports;
}

}  // namespace gpuvet
