#include "sim/facades/attributes.h"
#include "sim/facades/facade.h"
#include "sim/facades/properties.h"

namespace gpuvet::sim {

GPUVET_SIM_EXPORT int cuInit(unsigned flags) {
  return engine::init_driver(driver_call(__func__), flags).code();
}

GPUVET_SIM_EXPORT int cuDriverGetVersion(int* version) {
  return engine::cuda_driver_version(driver_call(__func__), version).code();
}

GPUVET_SIM_EXPORT int cuDeviceGetCount(int* count) {
  return engine::count_devices(driver_call(__func__), count).code();
}

GPUVET_SIM_EXPORT int cuDeviceGet(int* handle, int device) {
  DeviceInfo info;
  const Outcome outcome = engine::describe_device(driver_call(__func__), device, info);
  return set_output(outcome, handle, device).code();
}

GPUVET_SIM_EXPORT int cuDeviceGetName(char* name, int size, int device) {
  return write_device_text(driver_call(__func__), DeviceText::name, name, size, device).code();
}

GPUVET_SIM_EXPORT int cuDeviceGetUuid(Uuid* uuid, int device) {
  return write_device_field(driver_call(__func__), device, &DeviceInfo::uuid, uuid).code();
}

GPUVET_SIM_EXPORT int cuDeviceGetUuid_v2(Uuid* uuid, int device) {
  return write_device_field(driver_call(__func__), device, &DeviceInfo::instance_uuid, uuid).code();
}

GPUVET_SIM_EXPORT int cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  return write_device_field(driver_call(__func__), device, &DeviceInfo::memory_bytes, bytes).code();
}

GPUVET_SIM_EXPORT int cuDeviceGetAttribute(int* value, int attribute, int device) {
  return write_attribute(driver_call(__func__), value, attribute, device).code();
}

GPUVET_SIM_EXPORT int cuDeviceGetPCIBusId(char* text, int size, int device) {
  return write_device_text(driver_call(__func__), DeviceText::bus_id, text, size, device).code();
}

GPUVET_SIM_EXPORT int cuDeviceComputeCapability(int* major, int* minor, int device) {
  DeviceInfo info;
  const Outcome outcome = engine::describe_device(driver_call(__func__), device, info);
  return set_output(set_output(outcome, major, info.major), minor, info.minor).code();
}

}  // namespace gpuvet::sim
