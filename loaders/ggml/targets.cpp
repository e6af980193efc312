#include "loaders/ggml/targets.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/api/platform_descriptor.h"
#include "loaders/blas/targets.h"
#include "loaders/ggml/backend.h"
#include "loaders/ggml/install/install.h"

namespace gpuvet {
namespace ggml {
namespace {

/// The variables that change what the vendor's BLAS and driver do.
std::vector<std::string> vendor_prefixes(Platform platform) {
  return descriptor_of(platform).targets.front().variable_prefixes;
}

/// In the order in which llama.cpp takes their devices.
const std::vector<BackendKind>& backend_kinds() {
  static const std::vector<BackendKind> kinds{
      {"cuda", Platform::cuda, "ggml_backend_cuda_reg", make_cuda_driver,
       vendor_prefixes(Platform::cuda)},
      {"hip", Platform::rocm, "ggml_backend_cuda_reg", make_hip_driver,
       vendor_prefixes(Platform::rocm)},
      {"sycl",
       Platform::sycl,
       "ggml_backend_sycl_reg",
       make_sycl_driver,
       {"ONEAPI_DEVICE_", "SYCL_", "UR_", "ZE_", "ZES_"}},
      {"vulkan",
       Platform::vulkan,
       "ggml_backend_vk_reg",
       make_vulkan_driver,
       {"VK_", "MESA_VK_", "RADV_", "ACO_", "ANV_", "INTEL_DEBUG", "NVK_", "LP_", "GALLIVM_",
        "AMD_VULKAN_ICD"}},
      {"opencl", Platform::opencl, "ggml_backend_opencl_reg", make_opencl_driver,
       vendor_prefixes(Platform::opencl)},
      {"cpu",
       Platform::cpu,
       "ggml_backend_cpu_reg",
       make_cpu_driver,
       {"OMP_", "GOMP_", "KMP_"},
       GgmlRole::cpu},
      {"blas", Platform::cpu, "ggml_backend_blas_reg", make_blas_driver,
       blas_target().variable_prefixes, GgmlRole::blas}};
  return kinds;
}

/// ollama skips its `vulkan` folder unless a variable enables it. Any value but a false one does.
bool is_disabled(const BackendFile& file, const Install& install, const LoadContext& context) {
  constexpr std::array off{"", "0", "f", "false"};
  return file.path.parent_path() == install.folder() / "vulkan" &&
         std::ranges::count(off, to_lower(trim(value_of(context.environment, "OLLAMA_VULKAN")))) >
             0;
}

std::vector<FamilyMember> find_backends(const LoadContext& context) {
  const Install install = find_install(context);
  std::vector<FamilyMember> members;
  const auto add = [&](const BackendFile& file) {
    if (const std::string name = "ggml-" + file.backend;
        std::ranges::count(members, name, &FamilyMember::name) == 0) {
      // A pin of that folder alone asks for its backend.
      members.push_back(
          {name, file.path, install.backends.size() > 1 && is_disabled(file, install, context)});
    }
  };
  const auto add_known = [&](bool on_cpu) {
    for (const BackendKind& kind : backend_kinds()) {
      const auto file = std::ranges::find(install.backends, kind.name, &BackendFile::backend);
      if ((kind.platform == Platform::cpu) == on_cpu && file != install.backends.end()) {
        add(*file);
      }
    }
  };
  add_known(false);
  // llama.cpp prefers any other accelerator to the CPU, but uses RPC only when it is given servers.
  for (const BackendFile& file : install.backends) {
    if (file.backend != "rpc" &&
        std::ranges::count(backend_kinds(), file.backend, &BackendKind::name) == 0) {
      add(file);
    }
  }
  add_known(true);
  std::ranges::stable_sort(members, {}, &FamilyMember::is_disabled);
  if (members.empty()) {
    throw LoadError({diagnostic_code::not_found,
                     fmt::format("the ggml in {} has no backend", install.folder().string()),
                     "reinstall it, or name a backend's file in GGML_BACKEND_PATH"});
  }
  return members;
}

/// A worker replaces the family by its first member, unless that is not a target.
std::unique_ptr<Backend> refuse_family(const LoadContext& context) {
  throw LoadError({diagnostic_code::unsupported_backend,
                   fmt::format("llama.cpp would use {}, which gpuvet cannot test",
                               find_backends(context).front().name),
                   "name another of the install's backends, such as --target ggml-cpu"});
}

}  // namespace
}  // namespace ggml

std::vector<Target> ggml_targets() {
  std::vector<Target> targets{{.name = "ggml",
                               .only_when_named = true,
                               .load = ggml::refuse_family,
                               .runs_layers = true,
                               .find_members = ggml::find_backends}};
  for (const ggml::BackendKind& kind : ggml::backend_kinds()) {
    Target& target = targets.emplace_back(
        Target{.name = kind.target_name(),
               .platform = kind.platform,
               .only_when_named = true,
               .libraries = {ggml::base_spec()},
               .variable_prefixes = kind.variable_prefixes,
               .load = [&kind](const LoadContext& context) { return load_backend(kind, context); },
               .runs_layers = true,
               .ggml_role = kind.role});
    target.variable_prefixes.emplace_back("GGML_");
  }
  return targets;
}

}  // namespace gpuvet
