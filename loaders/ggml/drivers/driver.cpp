#include "loaders/ggml/drivers/driver.h"

#include <algorithm>

#include "core/lists.h"
#include "core/os/host.h"
#include "core/os/process_maps.h"
#include "core/text/text.h"
#include "loaders/advice/diagnose_call.h"
#include "loaders/discovery/library_file.h"
#include "loaders/opencl/opencl.h"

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
      append_all(stack.libraries, describe_mapped({{"OpenBLAS", "libopenblas"},
                                                   {"BLIS", "libblis"},
                                                   {"MKL", "libmkl_rt"},
                                                   {"MKL core", "libmkl_core"},
                                                   {"FlexiBLAS", "libflexiblas"},
                                                   {"BLAS", "libblas"}}));
    }
  }
};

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

std::vector<LibraryInfo> describe_mapped(std::initializer_list<LinkedLibrary> libraries) {
  const std::vector<MappedFile> mapped = mapped_files();
  std::vector<LibraryInfo> described;
  for (const LinkedLibrary& library : libraries) {
    const auto file = std::ranges::find_if(mapped, [&](const MappedFile& one) {
      // OpenBLAS's file is libopenblasp-r0.3.21.so.
      const std::string name = one.path.filename();
      return name.starts_with(library.stem + std::string(".so")) ||
             name.starts_with(library.stem + std::string("p-r"));
    });
    if (file != mapped.end()) {
      described.push_back({library.name, version_in_name(file->path), file->path, "the backend"});
    }
  }
  return described;
}

std::unique_ptr<BackendDriver> make_cpu_driver(const LoadContext& /*context*/) {
  return std::make_unique<CpuDriver>();
}

std::unique_ptr<BackendDriver> make_blas_driver(const LoadContext& /*context*/) {
  return std::make_unique<BlasDriver>();
}

std::unique_ptr<BackendDriver> make_opencl_driver(const LoadContext& context) {
  return std::make_unique<OpenClDriver>(context);
}

std::unique_ptr<BackendDriver> make_sycl_driver(const LoadContext& context) {
  return std::make_unique<SyclDriver>(context);
}

}  // namespace gpuvet::ggml
