#include "loaders/ggml/backend.h"

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/discovery/library_file.h"
#include "loaders/ggml/device.h"
#include "loaders/ggml/install/backend_library.h"
#include "loaders/ggml/install/log.h"
#include "loaders/ggml/layer.h"

namespace gpuvet::ggml {
namespace {

/// ggml runs layers, and none of the BLAS's types.
class NoGemm final : public Gemm {
 public:
  GemmCapabilities capabilities() const override { return {.types = {}}; }

  void enqueue_unchecked(const GemmProblem& /*problem*/,
                         const GemmOperands& /*operands*/) override {
    throw NotApplicable("ggml runs only layers");
  }
};

Diagnostic with_log(Diagnostic diagnostic) {
  for (const std::string& line : logged_lines()) {
    diagnostic.details.push_back("ggml    " + printable(trim(line)));
  }
  return diagnostic;
}

void call_driver(const std::function<void()>& call) {
  try {
    call();
  } catch (const LoadError& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.in_driver = true;
    throw LoadError(diagnostic);
  }
}

/// Such as "zen4 variant, AVX2 AVX512 REPACK, contents 0123456789abcdef".
std::string describe_build(const Library& backend, const Features& features) {
  std::vector<std::string> words;
  words.reserve(features.size());
  for (const auto& [name, value] : features) {
    words.push_back(value == "1" ? name : fmt::format("{}={}", name, value));
  }
  const std::string stem = stem_in_name(backend.found.path);
  const std::string variant_prefix = fmt::format("lib{}-", backend.info.name);
  return comma_list(
      {stem.starts_with(variant_prefix) ? stem.substr(variant_prefix.size()) + " variant" : "",
       join(words, " "), with_fingerprint(backend.info).build});
}

class GgmlBackend final : public Backend {
 public:
  GgmlBackend(const BackendKind& kind, const Install& install, const LoadContext& context)
      : context_(context.without_pin()),
        base_(install, context),
        driver_(kind.make_driver(context_)) {
    std::vector<LibraryCopy> builds = install.files_of(kind.name);
    call_driver([&] { driver_->prepare(builds); });
    Library backend = open_backend(kind.target_name(), kind.reg_function, builds, base_, context);
    call_driver([&] { driver_->start(); });
    void* const reg = list_devices(backend, kind);
    features_ = features_of(base_.api, reg);
    backend.info.version = base_.info.version;
    backend.info.build = describe_build(backend, features_);
    for (void* const device : devices_) {
      device_stacks_.push_back({describe(device), {.libraries = {backend.info, base_.info}}});
    }
    driver_->describe(device_stacks_);
    // To answer this, ggml's CUDA and HIP backends would make a context on every GPU.
    const bool has_vendor_driver = traits_of(kind.platform).has_vendor_driver();
    for (auto& [device, stack] : device_stacks_) {
      if (Size free = 0, total = 0; device.memory_bytes == 0 && !has_vendor_driver) {
        base_.api.dev_memory(devices_.at(device.index), &free, &total);
        device.memory_bytes = total;
      }
    }
  }

  std::vector<DeviceStack> device_stacks() const override { return device_stacks_; }

  std::unique_ptr<Device> open_device(int index) override {
    driver_->check_device(index);
    return ggml::open_device(base_.api, devices_.at(index));
  }

  std::unique_ptr<Gemm> create_gemm(const DeviceSite& /*site*/) override {
    return std::make_unique<NoGemm>();
  }

  std::unique_ptr<Layer> create_layer(const DeviceSite& site, const GemmProblem& problem,
                                      const LayerCopies& copies) override {
    return ggml::create_layer(site, problem, copies);
  }

  std::unique_ptr<Monitor> open_monitor(int index) override { return driver_->open_monitor(index); }

  std::optional<Diagnostic> diagnose_missing_kernels(const DeviceInfo& device) const override {
    return driver_->diagnose_missing_kernels(device, features_);
  }

 private:
  /// Returns the backend's ggml_backend_reg_t.
  void* list_devices(const Library& backend, const BackendKind& kind) {
    context_.announce(LoadStep::initialise, "starting " + kind.target_name());
    void* reg = nullptr;
    std::string thrown;
    try {
      reg = start_backend(backend, kind.reg_function, base_);
      for (Size index = 0; reg != nullptr && index < base_.api.reg_dev_count(reg); ++index) {
        devices_.push_back(base_.api.reg_dev_get(reg, index));
      }
    } catch (const LoadError&) {
      throw;
    } catch (const std::exception& error) {  // SYCL and Vulkan throw through ggml's C functions.
      thrown = error.what();
    }
    if (devices_.empty() || !thrown.empty()) {
      Diagnostic diagnostic = with_log(driver_->diagnose_no_device());
      if (!thrown.empty()) {
        diagnostic.details.push_back("threw   " + printable(thrown));
      }
      throw LoadError(backend.with_attempts(diagnostic));
    }
    return reg;
  }

  DeviceInfo describe(void* device) const {
    return {.index = static_cast<int>(device_stacks_.size()),
            .kind = base_.api.dev_type(device) == GgmlApi::cpu_device ? DeviceKind::cpu
                                                                      : DeviceKind::gpu,
            .name = text_or_empty(base_.api.dev_description(device))};
  }

  LoadContext context_;
  BaseLibrary base_;
  std::unique_ptr<BackendDriver> driver_;
  std::vector<void*> devices_;
  Features features_;
  std::vector<DeviceStack> device_stacks_;
};

}  // namespace

std::unique_ptr<Backend> load_backend(const BackendKind& kind, const LoadContext& context) {
  return std::make_unique<GgmlBackend>(kind, find_install(context), context);
}

}  // namespace gpuvet::ggml
