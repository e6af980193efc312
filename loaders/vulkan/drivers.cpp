#include "loaders/vulkan/drivers.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/common/device_facts.h"
#include "loaders/vulkan/manifests.h"
#include "loaders/vulkan/single_driver.h"

namespace gpuvet::vulkan {
namespace {

/// Throws LoadError if the loader has also taken a registered driver, as it does in a set-user-id
/// program, where it ignores the variables.
void prove_only_driver(const SingleDriver& pinned, const fs::path& loader, LoadContext context) {
  const LibraryInfo& driver = pinned.devices.front().driver;
  const auto fail = [&](const std::string& other) {
    throw LoadError(
        {diagnostic_code::pin_failed,
         fmt::format("the Vulkan loader took {} as well as the pinned {}", other, driver.path),
         "unset LD_PRELOAD, remove any vk_loader_settings.json that adds drivers, and run the "
         "program without set-user-id"});
  };
  for (const PhysicalDevice& device : pinned.devices) {
    if (device.driver.name != driver.name || device.driver.version != driver.version) {
      fail(describe_versions({.libraries = {device.driver}}));
    }
  }
  context.environment.erase(driver_files_variable);
  context.environment.erase(old_driver_files_variable);
  for (const Location& manifest : find_manifests(loader, context)) {
    try {
      const fs::path mapped = mapped_file_named(library_of_manifest(manifest.path).c_str());
      if (!mapped.empty() && !is_same_file(mapped, driver.path)) {
        fail(mapped);
      }
    } catch (const UsageError&) {
      continue;  // The loader cannot have used it either.
    }
  }
}

/// Gives each of the driver's devices in `listed` its driver's file, and says what became of the
/// manifest.
Attempt attribute_devices(const SingleDriver& driver, std::vector<PhysicalDevice>& listed) {
  Attempt attempt{driver.manifest.path, driver.manifest.origin, attempt_outcome::unused};
  if (driver.trouble) {
    // A distribution registers the drivers of every vendor, for 32-bit programs too.
    const bool is_healthy = driver.trouble->code == diagnostic_code::no_device ||
                            driver.trouble->code == diagnostic_code::wrong_architecture;
    attempt.outcome = is_healthy ? attempt_outcome::unused : attempt_outcome::refused;
    attempt.reason = driver.trouble->cause;
    return attempt;
  }
  std::vector<std::string> indices;
  for (PhysicalDevice own : driver.devices) {
    const auto same = std::ranges::find_if(listed, [&](PhysicalDevice device) {
      device.info.index = own.info.index;
      const bool is_unclaimed = device.driver.path.empty();
      device.driver.path = own.driver.path;
      device.driver.origin = own.driver.origin;
      return is_unclaimed && device == own;
    });
    if (same != listed.end()) {
      same->driver = own.driver;
      indices.push_back(std::to_string(same->info.index));
    }
  }
  if (indices.empty()) {
    attempt.reason = "it has devices, but the loader does not list them through this manifest";
  } else {
    attempt.outcome = attempt_outcome::loaded;
    attempt.reason = (indices.size() == 1 ? "device " : "devices ") + join(indices, ", ");
  }
  return attempt;
}

Drivers find_pinned_driver(const Bound<VulkanApi>& loader, const LoadContext& context) {
  apply_pin(context);
  const Location manifest{context.drivers.pin(Platform::vulkan), pin_flag(Platform::vulkan)};
  const SingleDriver driver = try_driver(loader.api, manifest, context);
  if (const std::optional<Diagnostic>& trouble = driver.trouble) {
    throw LoadError(loader.with_attempts(
        {diagnostic_code::pin_failed, fmt::format("{}: {}", manifest.path.string(), trouble->cause),
         trouble->fix, trouble->details}));
  }
  prove_only_driver(driver, loader.info.path, context);
  Drivers drivers{loader.info, driver.devices};
  for (PhysicalDevice& device : drivers.devices) {
    device.driver.path.clear();
  }
  drivers.manifests = {attribute_devices(driver, drivers.devices)};
  return drivers;
}

Diagnostic no_vulkan_device(const std::vector<Attempt>& manifests, const LoadContext& context) {
  return {
      .code = diagnostic_code::no_device,
      .cause =
          (manifests.empty() ? "no Vulkan driver is registered" : "no Vulkan driver has a device") +
          visibility_note(context.environment, {driver_files_variable, old_driver_files_variable,
                                                select_variable, disable_variable}),
      .fix =
          "install the GPU's Vulkan driver (Debian: mesa-vulkan-drivers or nvidia-vulkan-icd); "
          "in an NVIDIA container, add `graphics` to NVIDIA_DRIVER_CAPABILITIES",
      .attempts = manifests};
}

}  // namespace

LibrarySpec loader_spec() {
  return {.name = "Vulkan loader",
          .stem = "libvulkan",
          .interfaces = {required_symbols<VulkanApi>()},
          .install_hint = "install the Vulkan loader (Debian: libvulkan1)",
          .soname = "libvulkan.so.1"};
}

void apply_pin(const LoadContext& context) {
  const std::string& manifest = context.drivers.pin(Platform::vulkan);
  if (manifest.empty()) {
    return;
  }
  try {
    library_of_manifest(manifest);
  } catch (const UsageError& error) {
    throw LoadError({diagnostic_code::pin_failed, error.what(),
                     fmt::format("after {}, name a driver's manifest, such as "
                                 "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json",
                                 pin_flag(Platform::vulkan))});
  }
  if (manifest.find(':') != std::string::npos) {
    throw LoadError(
        {diagnostic_code::pin_failed,
         fmt::format("{} has a ':', which {} cannot hold", manifest, driver_files_variable),
         "name its folder through a symbolic link"});
  }
  set_variable(driver_files_variable, manifest);
  set_variable(old_driver_files_variable, manifest);
  for (const char* variable : {added_files_variable, select_variable, disable_variable}) {
    set_variable(variable, "");
  }
}

Bound<VulkanApi> load_loader(const LoadContext& context, const fs::path& beside) {
  const LibrarySpec spec = loader_spec();
  std::optional<Library> found;
  if (const fs::path mapped = mapped_file_named(spec.soname.c_str()); !mapped.empty()) {
    found = load_library(spec, {{{mapped, "the dynamic linker"}}}, context);
  } else if (!beside.empty()) {
    found = load_companion(spec, {beside}, context);
  }
  Bound<VulkanApi> loader(found ? *found : find_and_load(spec, context));
  if (const std::optional<Count> version = try_query<Count>(loader.api.instance_version)) {
    loader.info.version = describe_driver("", "", *version).version;
  }
  return loader;
}

Drivers find_drivers(const Bound<VulkanApi>& loader, const LoadContext& context) {
  if (!context.drivers.pin(Platform::vulkan).empty()) {
    return find_pinned_driver(loader, context);
  }
  std::vector<SingleDriver> each;
  for (const Location& manifest : find_manifests(loader.info.path, context)) {
    each.push_back(try_driver(loader.api, manifest, context));
  }
  Drivers drivers{loader.info};
  std::vector<std::string> details;
  context.announce(LoadStep::initialise, "listing the Vulkan devices");
  try {
    drivers.devices = Instance(loader.api).devices();
  } catch (const VendorError& error) {
    details.push_back(std::string("call    ") + error.what());
  }
  for (const SingleDriver& driver : each) {
    drivers.manifests.push_back(attribute_devices(driver, drivers.devices));
  }
  if (drivers.devices.empty()) {
    Diagnostic diagnostic = no_vulkan_device(drivers.manifests, context);
    diagnostic.details = details;
    throw LoadError(diagnostic);
  }
  return drivers;
}

}  // namespace gpuvet::vulkan
