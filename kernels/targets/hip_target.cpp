#include "kernels/targets/module_backend.h"
#include "kernels/targets/targets.h"
#include "loaders/rocm/agents.h"
#include "loaders/rocm/hip.h"
#include "loaders/rocm/libraries.h"
#include "loaders/rocm/smi.h"
#include "loaders/rocm/specs.h"

namespace gpuvet {
namespace kernels {
namespace {

/// A base, so that it is ready before ModuleBackend and outlives it.
struct HipStack {
  explicit HipStack(const LoadContext& pinned) : unpinned(pinned.without_pin()), hip(unpinned) {
    check_pinned_file(pinned.pin, hip);
  }

  DeviceInfo describe(int index) const {
    DeviceInfo device = hip.device_info(index);
    if (device.architecture.empty()) {
      device.architecture =
          rocm::ask_for_architecture({.name = device.name, .uuid = device.uuid}, unpinned);
    }
    return device;
  }

  LoadContext unpinned;
  rocm::Hip hip;
};

class TileHipBackend final : HipStack, public ModuleBackend {
 public:
  explicit TileHipBackend(const LoadContext& pinned)
      : HipStack(pinned),
        ModuleBackend(Platform::rocm, unpinned,
                      {hip.simulated(), rocm::kernel_driver(unpinned), {hip.info}},
                      {hip.start(), [&](int index) { return describe(index); }}) {}

  std::unique_ptr<KernelDevice> open_kernel_device(int index) override {
    devices().check(index);
    return hip.open_device(index);
  }

  std::unique_ptr<Monitor> open_monitor(int index) override {
    return rocm::open_smi_monitor(hip, index, unpinned);
  }

  std::unique_ptr<Compiler> load_compiler() override { return rocm::load_hiprtc(unpinned); }
};

}  // namespace
}  // namespace kernels

Target tile_hip_target() {
  return {.name = "tile-hip",
          .platform = Platform::rocm,
          .own_kernels = true,
          .libraries = {rocm::hip_spec()},
          .device_nodes = rocm::device_nodes(),
          .variable_prefixes = rocm::launch_variables(),
          .load = [](const LoadContext& context) {
            return std::make_unique<kernels::TileHipBackend>(context);
          }};
}

}  // namespace gpuvet
