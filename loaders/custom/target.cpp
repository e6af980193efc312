#include "loaders/custom/target.h"

#include <map>

#include <fmt/format.h>

#include "core/lists.h"
#include "loaders/custom/gemm.h"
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

const std::map<DType, std::int32_t> type_bits{
    {DType::f32, GPUVET_F32},           {DType::f64, GPUVET_F64},
    {DType::tf32, GPUVET_TF32},         {DType::f16, GPUVET_F16},
    {DType::bf16, GPUVET_BF16},         {DType::f16_f32, GPUVET_F16_F32},
    {DType::bf16_f32, GPUVET_BF16_F32}, {DType::int8, GPUVET_INT8_INT32}};

std::vector<DType> types_in(std::int32_t bits) {
  std::vector<DType> types;
  for (const auto& [dtype, bit] : type_bits) {
    if ((bits & bit) != 0) {
      types.push_back(dtype);
    }
  }
  return types;
}

class CustomGemm final : public Gemm {
 public:
  CustomGemm(const CustomApi& api, const gpuvet_gemm_info& info, Stream& stream, bool inexact_sums)
      : api_(api),
        info_(info),
        inexact_sums_(inexact_sums),
        stream_(stream.handle()),
        state_(api.create ? query(api, api.create, stream_) : nullptr),
        owner_(api.destroy ? own(api, state_, api.destroy) : Resource()),
        wait_(stream) {}

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) override {
    if ((info_.types & bit_of(problem.dtype)) == 0) {
      capabilities().require(problem.dtype);
    }
    in_column_major(problem, operands, [&](const GemmProblem& p, const GemmOperands& buffers) {
      const gpuvet_gemm_call call{.type = bit_of(p.dtype),
                                  .transpose_a = is_transposed(p.transpose_a) ? 1 : 0,
                                  .transpose_b = is_transposed(p.transpose_b) ? 1 : 0,
                                  .m = p.shape.m,
                                  .n = p.shape.n,
                                  .k = p.shape.k,
                                  .batch = p.batch,
                                  .alpha = round_scalar(p.dtype, p.alpha),
                                  .beta = round_scalar(p.dtype, p.beta),
                                  .a = matrix(buffers.a, p.a, input_of(p.dtype)),
                                  .b = matrix(buffers.b, p.b, input_of(p.dtype)),
                                  .c = matrix(buffers.c, p.c, output_of(p.dtype)),
                                  .stream = stream_,
                                  .state = state_};
      const int status = api_.gemm(&call);
      if (status == GPUVET_DECLINED) {
        throw Unsupported(SkipReason::declined, "the library declines the problem");
      }
      throw_if_failed(api_, api_.gemm.name, status);
    });
  }

  GemmCapabilities capabilities() const override {
    return {.types = types_in(info_.types), .inexact_sums = inexact_sums_};
  }

 private:
  static std::int32_t bit_of(DType dtype) {
    const auto found = type_bits.find(dtype);
    return found == type_bits.end() ? 0 : found->second;
  }

  gpuvet_matrix matrix(const Buffer& buffer, const Storage& storage, Number number) const {
    if (info_.platform == GPUVET_OPENCL) {
      return {buffer.handle(), storage.offset, storage.ld, storage.batch_stride};
    }
    return {static_cast<std::byte*>(buffer.handle()) + storage.offset * format_of(number).bytes, 0,
            storage.ld, storage.batch_stride};
  }

  const CustomApi& api_;
  const gpuvet_gemm_info& info_;
  bool inexact_sums_;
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
