#include <algorithm>

#include "core/lists.h"
#include "core/text/text.h"
#include "loaders/ggml/drivers/driver.h"
#include "loaders/opencl/opencl.h"

namespace gpuvet::ggml {
namespace {

class OpenClDriver final : public BackendDriver {
 public:
  explicit OpenClDriver(const LoadContext& context) : context_(context) {}

  void prepare(std::vector<LibraryCopy>& builds) override {
    const Location backend{builds.front().path, builds.front().origin, SearchSource::pin};
    opencl_.emplace(context_, backend).start();
  }

  Diagnostic diagnose_no_device() const override {
    std::vector<std::string> names;
    for (const auto& [device, stack] : opencl_->device_stacks()) {
      names.push_back(device.name);
    }
    return {diagnostic_code::no_device,
            "ggml accepts none of OpenCL's devices: " + join(names, ", "),
            "use another backend: this one is for Adreno and Intel GPUs"};
  }

  void describe(std::vector<DeviceStack>& device_stacks) override {
    std::vector<DeviceStack> listed = opencl_->device_stacks();
    for (auto& [device, stack] : device_stacks) {
      const std::string_view name = trim(device.name);
      const auto same = std::ranges::find_if(
          listed, [name](const DeviceStack& one) { return trim(one.device.name) == name; });
      if (same != listed.end()) {
        same->device.index = device.index;
        device = same->device;
        append_all(stack.libraries, same->stack.libraries);
        listed.erase(same);
      }
    }
  }

 private:
  const LoadContext& context_;
  std::optional<opencl::OpenCl> opencl_;
};

}  // namespace

std::unique_ptr<BackendDriver> make_opencl_driver(const LoadContext& context) {
  return std::make_unique<OpenClDriver>(context);
}

}  // namespace gpuvet::ggml
