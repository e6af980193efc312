#include "core/lists.h"
#include "core/os/host.h"
#include "core/text/text.h"
#include "loaders/common/device_facts.h"
#include "loaders/ggml/drivers/driver.h"

namespace gpuvet::ggml {
namespace {

class SyclDriver final : public BackendDriver {
 public:
  explicit SyclDriver(const LoadContext& context) : context_(context) {}

  Diagnostic diagnose_no_device() const override {
    return {
        diagnostic_code::no_device,
        "SYCL finds no device" +
            visibility_note(context_.environment, {"ONEAPI_DEVICE_SELECTOR", "ZE_AFFINITY_MASK"}),
        "install Intel's compute runtime, source oneAPI's setvars.sh, and try sycl-ls"};
  }

  void describe(std::vector<DeviceStack>& device_stacks) override {
    for (auto& [device, stack] : device_stacks) {
      // ggml calls every SYCL device a GPU, but a selector can give it the CPU.
      if (trim(device.name) == trim(cpu_model())) {
        device.kind = DeviceKind::cpu;
      }
      append_all(stack.libraries, describe_mapped({{"SYCL runtime", "libsycl"},
                                                   {"oneMKL", "libmkl_sycl_blas"},
                                                   {"oneDNN", "libdnnl"},
                                                   {"Level Zero driver", "libze_intel_gpu"}}));
    }
  }

 private:
  const LoadContext& context_;
};

}  // namespace

std::unique_ptr<BackendDriver> make_sycl_driver(const LoadContext& context) {
  return std::make_unique<SyclDriver>(context);
}

}  // namespace gpuvet::ggml
