#include "loaders/custom/target.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "loaders/custom/gemm_call.h"
#include "loaders/rocm/architectures.h"

namespace gpuvet {
namespace custom {
namespace {

#define GPUVET_CUSTOM_FUNCTIONS(X)                                       \
  X(describe, gpuvet_gemm_describe, required, const gpuvet_gemm_info*()) \
  X(gemm, gpuvet_gemm, required, int(const gpuvet_gemm_call*))           \
  X(create, gpuvet_gemm_create, optional, int(void**, void*))            \
  X(destroy, gpuvet_gemm_destroy, optional, int(void*))

struct CustomApi {
  GPUVET_FUNCTIONS(GPUVET_CUSTOM_FUNCTIONS)

  static std::string status_name(int /*status*/) { return ""; }
};

class CustomGemm final : public Gemm {
 public:
  CustomGemm(const CustomApi& api, const gpuvet_gemm_info& info, Stream& stream, bool inexact_sums)
      : api_(api),
        capabilities_{.types = types_in(info.types), .inexact_sums = inexact_sums},
        has_addresses_(info.platform != GPUVET_OPENCL),
        stream_(stream.handle()),
        state_(api.create ? query(api, api.create, stream_) : nullptr),
        owner_(api.destroy ? own(api, state_, api.destroy) : Resource()),
        wait_(stream) {}

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) override {
    capabilities_.require(problem.dtype);
    gpuvet_gemm_call call = call_for(problem, operands, has_addresses_);
    call.stream = stream_;
    call.state = state_;
    const int status = api_.gemm(&call);
    if (status == GPUVET_DECLINED) {
      throw Unsupported(SkipReason::declined, "the library declines the problem");
    }
    throw_if_failed(api_, api_.gemm.name, status);
  }

  GemmCapabilities capabilities() const override { return capabilities_; }

 private:
  const CustomApi& api_;
  GemmCapabilities capabilities_;
  bool has_addresses_;
  void* stream_;
  void* state_;
  Resource owner_;
  ScopedWait wait_;
};

/// Indexed by gpuvet_gemm_info::platform. The base target supplies the devices, and needs no GEMM
/// library.
constexpr std::array target_names{"custom", "custom-cuda", "custom-hip", "custom-opencl"};
constexpr std::array base_names{"eigen", "tile-cuda", "tile-hip", "tile-opencl"};

/// Throws LoadError unless the library describes itself correctly and is built for this target.
const gpuvet_gemm_info& checked_info(const Bound<CustomApi>& library, const std::string& target) {
  const auto refuse = [&](const char* code, const std::string& cause, const std::string& fix) {
    return LoadError(library.with_attempts({code, library.info.path + ' ' + cause, fix}));
  };
  const gpuvet_gemm_info* const info = library.api.describe();
  if (info != nullptr && info->interface_version > GPUVET_GEMM_INTERFACE) {
    throw refuse(diagnostic_code::version_mismatch,
                 fmt::format("has interface {}, but this gpuvet knows up to {}",
                             info->interface_version, GPUVET_GEMM_INTERFACE),
                 "upgrade gpuvet");
  }
  if (info == nullptr || info->interface_version < 1 || text_or_empty(info->name).empty() ||
      types_in(info->types).empty() || info->platform < 0 ||
      info->platform >= std::ssize(target_names)) {
    throw refuse(
        diagnostic_code::init_failed, "does not describe itself",
        "let gpuvet_gemm_describe give the interface version, a platform, types and a name");
  }
  if (const char* const own = target_names.at(info->platform); own != target) {
    throw refuse(diagnostic_code::pin_failed, fmt::format("is for {}, not for {}", own, target),
                 fmt::format("name it as {}@PATH", own));
  }
  return *info;
}

class CustomBackend final : public Backend {
 public:
  // The driver is loaded first, so that a library linked against it binds to the chosen copy.
  CustomBackend(const std::string& name, const LibrarySpec& spec, const Target& base,
                const LoadContext& context)
      : unpinned_(context.without_pin()),
        base_(base.load(unpinned_)),
        library_(load_target_library(spec, context)),
        info_(checked_info(library_, name)) {
    library_.info.name = info_.name;
    library_.info.version = text_or_empty(info_.version);
    library_.info = with_fingerprint(library_.info);  // It is often rebuilt with no new version.
  }

  std::vector<DeviceStack> device_stacks() const override {
    std::vector<DeviceStack> device_stacks = base_->device_stacks();
    for (DeviceStack& device_stack : device_stacks) {
      device_stack.stack.libraries.front() = library_.info;
      device_stack.stack.simulated = device_stack.stack.simulated || library_.simulated();
    }
    return device_stacks;
  }

  std::unique_ptr<Device> open_device(int index) override { return base_->open_device(index); }
  std::unique_ptr<Monitor> open_monitor(int index) override { return base_->open_monitor(index); }
  int driver_version() const override { return base_->driver_version(); }

  std::unique_ptr<Gemm> create_gemm(const DeviceSite& site) override {
    const std::string architecture = device_stacks().at(site.index).device.architecture;
    return std::make_unique<CustomGemm>(library_.api, info_, site.stream,
                                        rocm::has_inexact_sums(architecture));
  }

 private:
  LoadContext unpinned_;
  std::unique_ptr<Backend> base_;
  Bound<CustomApi> library_;
  const gpuvet_gemm_info& info_;
};

Target custom_target(const std::string& name, const Target& base) {
  const LibrarySpec spec{
      .name = "a GEMM for gpuvet",
      .stem = "libgpuvet_gemm",
      .interfaces = {required_symbols<CustomApi>()},
      .install_hint = fmt::format("build one with gpuvet/gemm.h, and name it as {}@PATH", name)};
  Target target{.name = name,
                .platform = base.platform,
                .only_when_named = true,
                .libraries = base.libraries,
                .variable_prefixes = {"OMP_"},
                .load = [=](const LoadContext& context) {
                  pinned_copy(spec, context);  // Report a bad path before a bad driver.
                  return std::make_unique<CustomBackend>(name, spec, base, context);
                }};
  target.libraries.push_back(spec);
  append_all(target.variable_prefixes, base.variable_prefixes);
  return target;
}

}  // namespace
}  // namespace custom

std::vector<Target> custom_targets(const std::vector<Target>& targets) {
  std::vector<Target> all;
  all.reserve(std::size(custom::base_names));
  for (const std::string base : custom::base_names) {
    all.push_back(custom::custom_target(custom::target_names.at(all.size()),
                                        *std::ranges::find(targets, base, &Target::name)));
  }
  return all;
}

}  // namespace gpuvet
