#include "model/config/driver_settings.h"

#include <fmt/format.h>

#include "core/os/files.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

constexpr const char* module_loading_variable = "CUDA_MODULE_LOADING";

}  // namespace

std::string DriverSettings::pin(Platform platform) const {
  return platform == Platform::cuda ? cuda_lib : platform == Platform::rocm ? rocm_lib : "";
}

std::vector<Platform> DriverSettings::pinned_platforms() const {
  std::vector<Platform> platforms{Platform::cuda, Platform::rocm};
  std::erase_if(platforms, [&](Platform platform) { return pin(platform).empty(); });
  return platforms;
}

std::vector<std::string> DriverSettings::to_arguments() const {
  std::vector<std::string> arguments;
  for (const Platform platform : pinned_platforms()) {
    arguments.push_back(fmt::format("{}={}", pin_flag(platform), pin(platform)));
  }
  if (module_loading) {
    arguments.push_back(fmt::format("--module-loading={}", name_of(*module_loading)));
  }
  if (compiling) {
    arguments.push_back(fmt::format("--{}", name_of(*compiling)));
  }
  if (tile_variant) {
    arguments.push_back(fmt::format("--tile-variant={}", name_of(*tile_variant)));
  }
  if (!kernel_cache.empty()) {
    arguments.push_back("--kernel-cache=" + kernel_cache);
  }
  return arguments;
}

std::string pin_flag(Platform platform) {
  return fmt::format("--{}-lib", name_of(platform));
}

std::vector<Requirement> with_pins(std::vector<Requirement> requirements,
                                   const DriverSettings& drivers) {
  for (const Platform platform : drivers.pinned_platforms()) {
    requirements.push_back({platform});
  }
  return requirements;
}

DriverSettings DriverWords::interpret(const Environment& environment) const {
  const auto absolute = [](const std::string& path) {
    return path.empty() ? "" : fs::absolute(path).string();
  };
  DriverSettings settings{.cuda_lib = absolute(cuda_lib),
                          .rocm_lib = absolute(rocm_lib),
                          .kernel_cache = absolute(kernel_cache)};
  if (!tile_variant.empty()) {
    settings.tile_variant = parse_enum<TileVariant>(tile_variant, "tile variant");
  }
  if (recompile && no_compile) {
    throw UsageError("--recompile contradicts --no-compile; drop one of them, or its variable");
  }
  if (recompile || no_compile) {
    settings.compiling = recompile ? Compiling::always : Compiling::never;
  }
  if (!module_loading.empty()) {
    settings.module_loading = parse_enum<ModuleLoading>(to_lower(module_loading), "loading mode");
    const std::string theirs = value_of(environment, module_loading_variable);
    if (!theirs.empty() && to_lower(theirs) != to_lower(module_loading)) {
      throw UsageError(fmt::format("--module-loading {} contradicts {}={}; drop one of them",
                                   module_loading, module_loading_variable, theirs));
    }
  }
  return settings;
}

void request_module_loading(ModuleLoading mode) {
  set_variable(module_loading_variable, to_upper(name_of(mode)));
}

}  // namespace gpuvet
