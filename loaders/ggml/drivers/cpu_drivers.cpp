#include "core/lists.h"
#include "core/os/host.h"
#include "loaders/blas/targets.h"
#include "loaders/ggml/drivers/driver.h"

namespace gpuvet::ggml {
namespace {

class CpuDriver : public BackendDriver {
 public:
  void describe(std::vector<DeviceStack>& device_stacks) override {
    for (auto& [device, stack] : device_stacks) {
      device = {.index = device.index, .name = cpu_model(), .memory_bytes = total_memory_bytes()};
    }
  }
};

class BlasDriver final : public CpuDriver {
 public:
  void describe(std::vector<DeviceStack>& device_stacks) override {
    CpuDriver::describe(device_stacks);
    for (auto& [device, stack] : device_stacks) {
      append_all(stack.libraries, blas_behind(stack.libraries.front().path));
    }
  }

 private:
  /// To the `blas` target, the backend is a library that forwards to another.
  static std::vector<LibraryInfo> blas_behind(const fs::path& backend) {
    try {
      const LoadContext context{.pin = backend};
      LibraryInfo blas =
          blas_target().load(context)->device_stacks().front().stack.libraries.back();
      if (blas.path != backend) {
        blas.origin = linked_origin;
        return {blas};
      }
    } catch (const LoadError&) {  // ggml can use a BLAS with 64-bit integers.
      return {};
    }
    return describe_mapped({{"BLAS", "libblas"}});
  }
};

}  // namespace

std::unique_ptr<BackendDriver> make_cpu_driver(const LoadContext& /*context*/) {
  return std::make_unique<CpuDriver>();
}

std::unique_ptr<BackendDriver> make_blas_driver(const LoadContext& /*context*/) {
  return std::make_unique<BlasDriver>();
}

}  // namespace gpuvet::ggml
