#include "loaders/vulkan/single_driver.h"

#include <fmt/format.h>

#include "loaders/discovery/library.h"
#include "loaders/discovery/library_file.h"
#include "loaders/vulkan/manifests.h"

namespace gpuvet::vulkan {
namespace {

/// While this exists, the loader reads only one manifest.
class OnlyManifest : Immovable {
 public:
  explicit OnlyManifest(const fs::path& manifest) {
    set_variable(driver_files_variable, manifest);
    set_variable(old_driver_files_variable, manifest);
  }
  ~OnlyManifest() {
    for (const char* variable : {driver_files_variable, old_driver_files_variable}) {
      set_variable(variable, value_of(before_, variable));
    }
  }

 private:
  Environment before_ = current_environment();
};

/// The dynamic linker searches for a bare name, and expands a word such as $LIB.
bool names_one_file(const fs::path& library) {
  return library.has_parent_path() && library.string().find('$') == std::string::npos;
}

/// Throws LoadError if the loader could not have used the library. It loads the library to find
/// out, because the loader gives the same status for every cause.
void diagnose_unloaded(const fs::path& library, const LoadContext& context) {
  const Environment variables = current_environment();
  for (const char* filter : {select_variable, disable_variable}) {
    if (const std::string value = value_of(variables, filter); !value.empty()) {
      throw LoadError({diagnostic_code::no_device,
                       fmt::format("it did not start, and {} is '{}'", filter, value),
                       fmt::format("unset {}", filter)});
    }
  }
  const LibrarySpec spec{
      .name = "a Vulkan driver",
      .interfaces = {{"vk_icdGetInstanceProcAddr"}, {"vk_icdNegotiateLoaderICDInterfaceVersion"}},
      .install_hint = "reinstall the driver"};
  load_library(spec, {{{library, "its manifest"}}}, context);
}

std::vector<PhysicalDevice> devices_of(const VulkanApi& api, const Location& manifest,
                                       const LoadContext& context) {
  const fs::path library = library_of_manifest(manifest.path);
  if (names_one_file(library)) {
    if (const std::optional<Diagnostic> damage = check_library_file(library)) {
      throw LoadError(*damage);
    }
  }
  context.announce(LoadStep::open_library,
                   fmt::format("starting the Vulkan driver of {}", manifest.path.string()));
  const OnlyManifest only(manifest.path);
  try {
    const Instance instance(api);
    // Not later: the loader unloads a driver that turns out to have no device.
    const fs::path mapped = mapped_file_named(library.c_str());
    if (mapped.empty()) {
      throw LoadError({diagnostic_code::setting_ignored,
                       fmt::format("the Vulkan loader did not load {}", library.string()),
                       "run with VK_LOADER_DEBUG=driver, which shows what it loaded instead"});
    }
    std::vector<PhysicalDevice> devices = instance.devices();
    for (PhysicalDevice& device : devices) {
      device.driver.path = mapped;
      device.driver.origin = manifest.path;
    }
    return devices;
  } catch (const VendorError& error) {
    diagnose_unloaded(library, context);
    throw LoadError(
        {diagnostic_code::init_failed, error.what(),
         "check that the driver's kernel module is loaded, and is of the same release"});
  }
}

}  // namespace

SingleDriver try_driver(const VulkanApi& api, const Location& manifest,
                        const LoadContext& context) {
  SingleDriver driver{manifest};
  try {
    driver.devices = devices_of(api, manifest, context);
    if (driver.devices.empty()) {
      driver.trouble = {diagnostic_code::no_device, "the driver loads, but finds no device",
                        "check that it is the driver for this GPU, and that this user may open "
                        "/dev/dri/renderD*"};
    }
  } catch (const LoadError& error) {
    driver.trouble = error.diagnostic();
  } catch (const UsageError& error) {
    driver.trouble = {diagnostic_code::unreadable_file, error.what(), "reinstall the driver"};
  }
  return driver;
}

}  // namespace gpuvet::vulkan
