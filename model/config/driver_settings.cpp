#include "model/config/driver_settings.h"

namespace gpuvet {

std::vector<Platform> DriverSettings::pinned_platforms() const {
  std::vector<Platform> platforms = pinnable_platforms();
  std::erase_if(platforms, [&](Platform platform) { return pin(platform).empty(); });
  return platforms;
}

std::vector<Platform> pinnable_platforms() {
  std::vector<Platform> platforms;
  for (const auto& [platform, name] : names_of(Platform{})) {
    if (traits_of(platform).has_vendor_driver() || traits_of(platform).has_driver_manifests) {
      platforms.push_back(platform);
    }
  }
  return platforms;
}

std::string pin_flag(Platform platform) {
  return "--" + std::string(name_of(platform)) +
         (traits_of(platform).has_driver_manifests ? "-driver" : "-lib");
}

}  // namespace gpuvet
