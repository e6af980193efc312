#include <cstdio>

#include "sim/facades/nvidia/nvml_status.h"

namespace gpuvet::sim {
namespace {

/// The first fields of nvmlPciInfo_t, which are all that the functions before _v3 write.
struct LegacyPciInfo {
  std::array<char, 16> short_bus_id{};
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned device = 0;
  unsigned device_and_vendor = 0x10de;
  unsigned subsystem = 0;
};

/// nvmlPciInfo_t.
struct PciInfo : LegacyPciInfo {
  std::array<char, 32> bus_id{};
};

int count_devices(const char* name, unsigned* count) {
  SystemInfo info;
  const Outcome outcome = engine::describe_system(nvml_call(name), info);
  return nvml_status(set_output(outcome, count, info.device_count));
}

template <class Layout>
int write_pci_info(const char* name, NvmlHandle device, Layout* out) {
  SensorInfo info;
  const Outcome outcome = engine::read_sensors(nvml_call(name), device, info);
  PciInfo pci;
  pci.bus = info.pci_bus & 0xffU;
  std::snprintf(pci.short_bus_id.data(), pci.short_bus_id.size(), "0000:%02X:00.0", pci.bus);
  std::snprintf(pci.bus_id.data(), pci.bus_id.size(), "00000000:%02X:00.0", pci.bus);
  return nvml_status(set_output(outcome, out, pci));
}

}  // namespace

// The real unversioned functions omit inaccessible GPUs. Every simulated GPU is accessible.

GPUVET_SIM_EXPORT int nvmlDeviceGetCount(unsigned* count) {
  return count_devices(__func__, count);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetCount_v2(unsigned* count) {
  return count_devices(__func__, count);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetHandleByIndex(unsigned index, NvmlHandle* device) {
  return nvml_status(engine::nvml_device_at(nvml_call(__func__), index, device));
}

GPUVET_SIM_EXPORT int nvmlDeviceGetHandleByIndex_v2(unsigned index, NvmlHandle* device) {
  return nvml_status(engine::nvml_device_at(nvml_call(__func__), index, device));
}

GPUVET_SIM_EXPORT int nvmlDeviceGetHandleByUUID(const char* uuid, NvmlHandle* device) {
  return nvml_status(engine::nvml_device_named(nvml_call(__func__), uuid, device));
}

GPUVET_SIM_EXPORT int nvmlDeviceGetName(NvmlHandle device, char* text, unsigned size) {
  SensorInfo info;
  const Outcome outcome = engine::read_sensors(nvml_call(__func__), device, info);
  return write_text(outcome, text, size, info.name);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetUUID(NvmlHandle device, char* text, unsigned size) {
  SensorInfo info;
  const Outcome outcome = engine::read_sensors(nvml_call(__func__), device, info);
  return write_text(outcome, text, size, info.uuid.data());
}

GPUVET_SIM_EXPORT int nvmlDeviceGetHandleByPciBusId(const char* bus_id, NvmlHandle* device) {
  return nvml_status(engine::nvml_device_on_bus(nvml_call(__func__), bus_id, device));
}

GPUVET_SIM_EXPORT int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, NvmlHandle* device) {
  return nvml_status(engine::nvml_device_on_bus(nvml_call(__func__), bus_id, device));
}

GPUVET_SIM_EXPORT int nvmlDeviceGetIndex(NvmlHandle device, unsigned* index) {
  SensorInfo info;
  const Outcome outcome = engine::read_sensors(nvml_call(__func__), device, info);
  return nvml_status(set_output(outcome, index, info.index));
}

GPUVET_SIM_EXPORT int nvmlDeviceGetCudaComputeCapability(NvmlHandle device, int* major,
                                                         int* minor) {
  SensorInfo info;
  const Outcome outcome = engine::read_sensors(nvml_call(__func__), device, info);
  return nvml_status(set_output(set_output(outcome, major, info.major), minor, info.minor));
}

GPUVET_SIM_EXPORT int nvmlDeviceGetPciInfo(NvmlHandle device, LegacyPciInfo* out) {
  return write_pci_info(__func__, device, out);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetPciInfo_v2(NvmlHandle device, LegacyPciInfo* out) {
  return write_pci_info(__func__, device, out);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetPciInfo_v3(NvmlHandle device, PciInfo* out) {
  return write_pci_info(__func__, device, out);
}

}  // namespace gpuvet::sim
