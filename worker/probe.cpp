#include "worker/probe.h"

#include <iostream>

#include <fmt/format.h>

#include "core/lists.h"
#include "worker/registry.h"
#include "worker/worker_main.h"

namespace gpuvet {
namespace {

message::Catalog catalog(const Worker& worker) {
  const LoadContext context{current_environment(), worker.task().target.pin,
                            worker.config().drivers};
  message::Catalog entries;
  for (const Target& target : all_targets()) {
    entries.targets.push_back({target.name, target.platform, target.only_when_named,
                               target.own_kernels, target.is_lt, has_gpu_nodes(target, context),
                               target.runs_layers, target.find_members != nullptr, target.ggml_role,
                               target.python.has_value()});
  }
  for (const VendorApi& api : all_apis()) {
    entries.apis.push_back({api.name, api.spec.name, api.platform, api.spec.driver_of.has_value()});
  }
  if (worker.target().find_members) {
    entries.members = worker.target().find_members(context);
  }
  return entries;
}

void open_devices(Worker& worker) {
  const std::vector<DeviceStack> device_stacks = worker.load();
  // With several devices, the supervisor opens each in its own process, to judge it separately.
  if (worker.is_supervised() && device_stacks.size() > 1) {
    return;
  }
  for (const DeviceStack& device_stack : device_stacks) {
    if (const auto monitor =
            worker.task().read_setup ? worker.open_monitor(device_stack) : nullptr) {
      worker.send(monitor->setup());
      worker.send(monitor->card_state());
    }
    const std::unique_ptr<GemmContext> context = worker.open(device_stack);
    worker.announce_release();
  }
}

/// Lists the GPUs for CTest. A GPU that the driver does not list is included, so that its tests
/// report it.
void list_gpus(Worker& worker) {
  std::vector<int> indices;
  for (const auto& [device, stack] : worker.load()) {
    if (device.kind != DeviceKind::cpu) {
      indices.push_back(device.index);
    }
  }
  append_all(indices, worker.take_unlisted_gpus());
  for (const int index : indices) {
    // The first word distinguishes these lines from anything that a library prints.
    std::cout << fmt::format("\ngpuvet-gpu {} {}\n", name_of(worker.target().platform), index);
  }
}

ExitCode probe(Worker& worker) {
  if (worker.task().send_catalog) {
    worker.send(catalog(worker));
  } else if (worker.config().list_gpus) {
    list_gpus(worker);
  } else if (!worker.task().api.empty()) {
    worker.examine(api_named(worker.task().api));
  } else {
    open_devices(worker);
  }
  return ExitCode::ok;
}

}  // namespace
}  // namespace gpuvet

int gpuvet::probe_main(int argc, char** argv) {
  return worker_main({Cmd::probe_worker, "gpuvet-probe",
                      "Loads one target and opens its devices. `gpuvet doctor` runs this program.",
                      "Example:\n  gpuvet-probe --target cublas --list-gpus"},
                     argc, argv, probe);
}
