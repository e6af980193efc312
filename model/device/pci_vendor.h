#pragma once

#include <string_view>

/// PCI vendor ids, as a device's `vendor` file in /sys gives them.
namespace gpuvet::pci_vendor {
inline constexpr std::string_view amd = "0x1002";
inline constexpr std::string_view intel = "0x8086";
inline constexpr std::string_view nvidia = "0x10de";
}  // namespace gpuvet::pci_vendor
