#include "loaders/python/targets.h"

#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "loaders/custom/gemm_call.h"
#include "loaders/python/host.h"
#include "loaders/python/interpreter.h"
#include "loaders/python/python_gemm.h"
#include "loaders/rocm/architectures.h"

namespace gpuvet {
namespace python {
namespace {

/// Where a function runs. The base target supplies the devices, and needs no GEMM library.
struct Place {
  const char* suffix;
  const char* base;
};

/// In order of preference.
constexpr std::array<Place, 3> places{
    {{"cuda", "tile-cuda"}, {"hip", "tile-hip"}, {"cpu", "eigen"}}};

/// Imports the function, and returns its description. Throws LoadError.
Json load_function(const std::string& kind, const std::string& platform,
                   const LoadContext& context) {
  context.announce(LoadStep::open_library,
                   "importing " + (kind == "python" ? context.pin.string() : kind));
  Reply reply;
  host->load(to_line({{"kind", kind}, {"platform", platform}, {"pin", context.pin}}).c_str(),
             &reply);
  Json description = parse_json(reply.data());
  if (const Json error = description.value("error", Json()); !error.is_null()) {
    throw LoadError({error.at("code"), error.at("cause"), error.at("fix"), error.at("details")});
  }
  return description;
}

class PythonBackend final : public Backend {
 public:
  // The driver is loaded first, so that the framework binds to the chosen copy.
  PythonBackend(const std::string& kind, const Place& place, const Target& base,
                const LoadContext& context)
      : unpinned_(context.without_pin()), base_(base.load(unpinned_)) {
    const Json description = load_function(kind, place.suffix, context);
    capabilities_ = {.types = custom::types_in(description.at("types")),
                     .limits = {.has_scalars = description.at("has_scalars"),
                                .has_batches = description.at("has_batches"),
                                .has_padding = description.at("has_padding"),
                                .has_transposes = description.at("has_transposes"),
                                .compiles_each_shape = description.at("compiles_each_shape")}};
    for (const Json& library : description.at("libraries")) {
      libraries_.push_back({library.at("name"), library.at("version"), library.at("path"),
                            "Python's import", library.at("build")});
    }
  }

  std::vector<DeviceStack> device_stacks() const override {
    std::vector<DeviceStack> device_stacks = base_->device_stacks();
    for (DeviceStack& device_stack : device_stacks) {
      std::vector<LibraryInfo>& libraries = device_stack.stack.libraries;
      libraries.erase(libraries.begin());  // The base target's own GEMM does not run.
      libraries.insert(libraries.begin(), libraries_.begin(), libraries_.end());
    }
    return device_stacks;
  }

  std::unique_ptr<Device> open_device(int index) override { return base_->open_device(index); }
  std::unique_ptr<Monitor> open_monitor(int index) override { return base_->open_monitor(index); }
  int driver_version() const override { return base_->driver_version(); }

  std::unique_ptr<Gemm> create_gemm(const DeviceSite& site) override {
    GemmCapabilities capabilities = capabilities_;
    capabilities.inexact_sums =
        rocm::has_inexact_sums(base_->device_stacks().at(site.index).device.architecture);
    return std::make_unique<PythonGemm>(site, std::move(capabilities));
  }

 private:
  LoadContext unpinned_;
  std::unique_ptr<Backend> base_;
  GemmCapabilities capabilities_;
  std::vector<LibraryInfo> libraries_;
};

Target placed_target(const std::string& name, const std::string& kind, const Place& place,
                     const Target& base) {
  Target target{.name = name,
                .platform = base.platform,
                .only_when_named = true,
                .libraries = base.libraries,
                .variable_prefixes = {"OMP_", "MKL_", "OPENBLAS_", "TORCH_", "PYTORCH_", "TRITON_",
                                      "CUPY_", "JAX_", "XLA_", "CUBLAS", "NVIDIA_TF32_"},
                .load =
                    [=](const LoadContext& context) {
                      return std::make_unique<PythonBackend>(kind, place, base, context);
                    },
                .python = kind == "python" ? PythonRole::function : PythonRole::framework};
  append_all(target.variable_prefixes, base.variable_prefixes);
  return target;
}

/// True only if the file can be imported, and its function takes NumPy's arrays.
bool needs_the_cpu(const LoadContext& context) {
  constexpr Seconds import_deadline{100};
  Command command = launcher(context.drivers);
  append_all(command.arguments, std::vector<std::string>{"needs-cpu", context.pin});
  try {
    ChildProcess child(command);
    return child.wait(import_deadline) == ChildProcess::Event::line;
  } catch (const Error&) {
    return false;  // Loading the target reports it.
  }
}

/// `kind` stands for `kind`-cuda or `kind`-hip if the machine has such a GPU, whether or not it
/// works. A broken GPU must not pass on the CPU.
Target alias_for(const std::string& kind, const std::vector<Target>& placed) {
  const auto choose = [=](const LoadContext& context) -> std::vector<FamilyMember> {
    const auto on_gpu = std::ranges::find_if(
        placed, [&](const Target& target) { return has_gpu_nodes(target, context); });
    const bool has_gpu = on_gpu != placed.end() && !(kind == "python" && needs_the_cpu(context));
    return {{has_gpu ? on_gpu->name : placed.back().name}};
  };
  return {.name = kind,
          .only_when_named = true,
          .find_members = choose,
          .python = placed.back().python};
}

}  // namespace
}  // namespace python

std::vector<Target> python_targets(const std::vector<Target>& targets) {
  const auto base_of = [&](const python::Place& place) {
    return *std::ranges::find(targets, place.base, &Target::name);
  };
  std::vector<Target> all;
  for (const std::string kind : {"python", "torch"}) {
    std::vector<Target> placed;
    placed.reserve(python::places.size());
    for (const python::Place& place : python::places) {
      placed.push_back(
          python::placed_target(kind + '-' + place.suffix, kind, place, base_of(place)));
    }
    all.push_back(python::alias_for(kind, placed));
    append_all(all, placed);
  }
  const python::Place& cpu = python::places.back();
  all.push_back(python::placed_target("numpy", "numpy", cpu, base_of(cpu)));
  return all;
}

}  // namespace gpuvet
