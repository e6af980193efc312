#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "loaders/common/api_table.h"

namespace gpuvet::vulkan {

using Count = std::uint32_t;
using Uuid = std::array<unsigned char, 16>;
using Text = std::array<char, 256>;

// Vulkan 1.1, which every loader that ggml can use has.
// clang-format off
#define GPUVET_VULKAN_FUNCTIONS(X)                                                                 \
  X(instance_version,  vkEnumerateInstanceVersion,           required, int(Count*))                \
  X(create_instance,   vkCreateInstance,                     required,                             \
    int(const InstanceCreateInfo*, const void*, void**))                                           \
  X(destroy_instance,  vkDestroyInstance,                    required, void(void*, const void*))   \
  X(physical_devices,  vkEnumeratePhysicalDevices,           required, int(void*, Count*, void**)) \
  X(device_extensions, vkEnumerateDeviceExtensionProperties, required,                             \
    int(void*, const char*, Count*, Extension*))                                                   \
  X(device_properties, vkGetPhysicalDeviceProperties2,       required, void(void*, Properties*))

#define GPUVET_VULKAN_CONSTANTS(X)                                                                 \
  X(out_of_host_memory,    VK_ERROR_OUT_OF_HOST_MEMORY,                            -1)             \
  X(initialization_failed, VK_ERROR_INITIALIZATION_FAILED,                         -3)             \
  X(incompatible_driver,   VK_ERROR_INCOMPATIBLE_DRIVER,                           -9)             \
  X(type_other,            VK_PHYSICAL_DEVICE_TYPE_OTHER,                          0)              \
  X(type_integrated_gpu,   VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,                 1)              \
  X(type_cpu,              VK_PHYSICAL_DEVICE_TYPE_CPU,                            4)              \
  X(version_1_2,           VK_API_VERSION_1_2,                                     4202496)        \
  X(application_tag,       VK_STRUCTURE_TYPE_APPLICATION_INFO,                     0)              \
  X(instance_tag,          VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,                 1)              \
  X(properties_tag,        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,         1000059001)     \
  X(id_tag,                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES,        1000071004)     \
  X(driver_tag,            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,    1000196000)     \
  X(pci_tag,               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT,          \
    1000212000)
// clang-format on

/// Each structure starts with a tag, which is its type, and a link to the next one of its chain.
struct ApplicationInfo {
  int tag = 0;
  const void* next = nullptr;
  const char* name = nullptr;
  Count version = 0;
  const char* engine = nullptr;
  Count engine_version = 0;
  Count api_version = 0;
};

struct InstanceCreateInfo {
  int tag = 0;
  const void* next = nullptr;
  Count flags = 0;
  const ApplicationInfo* application = nullptr;
  Count layer_count = 0;
  const char* const* layers = nullptr;
  Count extension_count = 0;
  const char* const* extensions = nullptr;
};

struct Extension {
  Text name{};
  Count version = 0;
};

struct Properties {
  int tag = 0;
  void* next = nullptr;
  Count api_version = 0;
  Count driver_version = 0;
  Count vendor_id = 0;
  Count device_id = 0;
  int type = 0;
  Text name{};
  std::array<char, 548> unused{};
};

struct IdProperties {
  int tag = 0;
  void* next = nullptr;
  Uuid device_uuid{};
  std::array<char, 32> unused{};
};

struct DriverProperties {
  int tag = 0;
  void* next = nullptr;
  int id = 0;
  Text name{};
  Text info{};
  Count conformance_version = 0;
};

struct PciProperties {
  int tag = 0;
  void* next = nullptr;
  Count domain = 0;
  Count bus = 0;
  Count device = 0;
  Count function = 0;
};

struct VulkanApi {
  GPUVET_FUNCTIONS(GPUVET_VULKAN_FUNCTIONS)
  GPUVET_CONSTANTS(GPUVET_VULKAN_CONSTANTS)

  static std::string status_name(int status) {
    switch (status) {
      case out_of_host_memory: return "VK_ERROR_OUT_OF_HOST_MEMORY";
      case initialization_failed: return "VK_ERROR_INITIALIZATION_FAILED";
      case incompatible_driver: return "VK_ERROR_INCOMPATIBLE_DRIVER";
      default: return "";
    }
  }
};

}  // namespace gpuvet::vulkan
