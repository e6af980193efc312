#if __has_include(<vulkan/vulkan_core.h>)

#include <vulkan/vulkan_core.h>

#include "loaders/vulkan/vulkan_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet::vulkan;

GPUVET_VULKAN_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_VULKAN_CONSTANTS(GPUVET_CHECK_CONSTANT)

#define CHECK_CHAIN(Ours, Theirs)              \
  GPUVET_CHECK_FIELD(Ours, tag, Theirs, sType) \
  GPUVET_CHECK_FIELD(Ours, next, Theirs, pNext)

CHECK_CHAIN(ApplicationInfo, VkApplicationInfo)
GPUVET_CHECK_FIELD(ApplicationInfo, name, VkApplicationInfo, pApplicationName)
GPUVET_CHECK_FIELD(ApplicationInfo, api_version, VkApplicationInfo, apiVersion)

CHECK_CHAIN(InstanceCreateInfo, VkInstanceCreateInfo)
// NOLINTNEXTLINE(bugprone-sizeof-expression): the field is a pointer.
GPUVET_CHECK_FIELD(InstanceCreateInfo, application, VkInstanceCreateInfo, pApplicationInfo)

GPUVET_CHECK_FIELD(Extension, name, VkExtensionProperties, extensionName)
static_assert(sizeof(Extension) == sizeof(VkExtensionProperties));  // They come in arrays.

CHECK_CHAIN(Properties, VkPhysicalDeviceProperties2)
GPUVET_CHECK_FIELD(Properties, api_version, VkPhysicalDeviceProperties2, properties.apiVersion)
GPUVET_CHECK_FIELD(Properties, driver_version, VkPhysicalDeviceProperties2,
                   properties.driverVersion)
GPUVET_CHECK_FIELD(Properties, type, VkPhysicalDeviceProperties2, properties.deviceType)
GPUVET_CHECK_FIELD(Properties, name, VkPhysicalDeviceProperties2, properties.deviceName)

CHECK_CHAIN(IdProperties, VkPhysicalDeviceIDProperties)
GPUVET_CHECK_FIELD(IdProperties, device_uuid, VkPhysicalDeviceIDProperties, deviceUUID)

CHECK_CHAIN(DriverProperties, VkPhysicalDeviceDriverProperties)
GPUVET_CHECK_FIELD(DriverProperties, name, VkPhysicalDeviceDriverProperties, driverName)
GPUVET_CHECK_FIELD(DriverProperties, info, VkPhysicalDeviceDriverProperties, driverInfo)

CHECK_CHAIN(PciProperties, VkPhysicalDevicePCIBusInfoPropertiesEXT)
GPUVET_CHECK_FIELD(PciProperties, domain, VkPhysicalDevicePCIBusInfoPropertiesEXT, pciDomain)
GPUVET_CHECK_FIELD(PciProperties, bus, VkPhysicalDevicePCIBusInfoPropertiesEXT, pciBus)
GPUVET_CHECK_FIELD(PciProperties, device, VkPhysicalDevicePCIBusInfoPropertiesEXT, pciDevice)
GPUVET_CHECK_FIELD(PciProperties, function, VkPhysicalDevicePCIBusInfoPropertiesEXT, pciFunction)

#endif
