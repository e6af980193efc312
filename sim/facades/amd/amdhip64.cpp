#include "sim/facades/amd/hip_status.h"
#include "sim/facades/attributes.h"
#include "sim/facades/properties.h"

namespace gpuvet::sim {
namespace {

// Portable, mapped, write-combined, NUMA by the user's policy, coherent and non-coherent.
constexpr unsigned pinned_flags = 0xe000'0007;

const StatusNames error_names = {{0, "hipSuccess"},
                                 {1, "hipErrorInvalidValue"},
                                 {2, "hipErrorOutOfMemory"},
                                 {3, "hipErrorNotInitialized"},
                                 {9, "hipErrorInvalidConfiguration"},
                                 {17, "hipErrorInvalidDevicePointer"},
                                 {21, "hipErrorInvalidMemcpyDirection"},
                                 {35, "hipErrorInsufficientDriver"},
                                 {100, "hipErrorNoDevice"},
                                 {101, "hipErrorInvalidDevice"},
                                 {200, "hipErrorInvalidImage"},
                                 {209, "hipErrorNoBinaryForGpu"},
                                 {214, "hipErrorECCNotCorrectable"},
                                 {215, "hipErrorUnsupportedLimit"},
                                 {304, "hipErrorOperatingSystem"},
                                 {400, "hipErrorInvalidHandle"},
                                 {500, "hipErrorNotFound"},
                                 {600, "hipErrorNotReady"},
                                 {700, "hipErrorIllegalAddress"},
                                 {702, "hipErrorLaunchTimeOut"},
                                 {712, "hipErrorHostMemoryAlreadyRegistered"},
                                 {713, "hipErrorHostMemoryNotRegistered"},
                                 {719, "hipErrorLaunchFailure"},
                                 {801, "hipErrorNotSupported"},
                                 {999, "hipErrorUnknown"}};

/// Both version calls give HIP's own, never the kernel driver's.
int write_hip_version(const char* name, int* version) {
  constexpr std::array versions{50'731'921, 60'342'134, 70'051'831};
  return finish(answer(engine::enter(amd_call(name)), version, versions[library_release - 5]));
}

}  // namespace

GPUVET_SIM_EXPORT int hipInit(unsigned flags) {
  return finish(engine::start_driver(amd_call(__func__), flags));
}

GPUVET_SIM_EXPORT int hipRuntimeGetVersion(int* version) {
  return write_hip_version(__func__, version);
}

GPUVET_SIM_EXPORT int hipDriverGetVersion(int* version) {
  return write_hip_version(__func__, version);
}

GPUVET_SIM_EXPORT const char* hipGetErrorName(int error) {
  return name_status(amd_call(__func__), error, error_names, "hipErrorUnknown");
}

GPUVET_SIM_EXPORT const char* hipGetErrorString(int error) {
  return name_status(amd_call(__func__), error, error_names, "hipErrorUnknown");
}

GPUVET_SIM_EXPORT int hipPeekAtLastError() {
  const Outcome context = engine::check_context(amd_call(__func__));
  return context.ok() ? last_hip_error : context.code();
}

GPUVET_SIM_EXPORT int hipGetLastError() {
  const Outcome context = engine::check_context(amd_call(__func__));
  const int error = std::exchange(last_hip_error, 0);
  return context.ok() ? error : context.code();
}

// This name keeps the layout of ROCm 5 in every release.
GPUVET_SIM_EXPORT int hipGetDeviceProperties(void* properties, int device) {
  constexpr PropertiesLayout layout{.size = 792,
                                    .uuid = 0,
                                    .total_memory = 256,
                                    .block_threads = 280,
                                    .major = 328,
                                    .multiprocessors = 336,
                                    .integrated = 652,
                                    .pci_bus = 368,
                                    .l2_bytes = 340,
                                    .multiprocessor_threads = 344,
                                    .architecture = 396};
  return finish(write_properties(amd_call(__func__), properties, device, layout));
}

// ROCm 5 does not export this.
GPUVET_SIM_EXPORT int hipGetDevicePropertiesR0600(void* properties, int device) {
  constexpr PropertiesLayout layout{.size = 1472, .architecture = 1160};
  return finish(write_properties(amd_call(__func__), properties, device, layout));
}

GPUVET_SIM_EXPORT int hipDeviceGetName(char* name, int size, int device) {
  return finish(write_name(amd_call(__func__), name, size, device));
}

GPUVET_SIM_EXPORT int hipDeviceGetAttribute(int* value, int attribute, int device) {
  return finish(write_attribute(amd_call(__func__), value, attribute, device));
}

GPUVET_SIM_EXPORT int hipDeviceTotalMem(std::size_t* bytes, int device) {
  DeviceFacts facts;
  const Outcome outcome = engine::describe_device(amd_call(__func__), device, facts);
  return finish(answer(outcome, bytes, facts.memory_bytes));
}

GPUVET_SIM_EXPORT int hipDeviceGetUuid(Uuid* uuid, int device) {
  DeviceFacts facts;
  const Outcome outcome = engine::describe_device(amd_call(__func__), device, facts);
  return finish(answer(outcome, uuid, facts.uuid));
}

GPUVET_SIM_EXPORT int hipGetDeviceCount(int* count) {
  return remember(engine::count_devices(amd_call(__func__), count));
}

GPUVET_SIM_EXPORT int hipSetDevice(int device) {
  return finish(engine::select_device(amd_call(__func__), device));
}

GPUVET_SIM_EXPORT int hipGetDevice(int* device) {
  return finish(engine::context_ordinal(amd_call(__func__), device));
}

GPUVET_SIM_EXPORT int hipDeviceGetPCIBusId(char* text, int size, int device) {
  return finish(write_bus_id(amd_call(__func__), text, size, device));
}

GPUVET_SIM_EXPORT int hipDeviceSynchronize() {
  return finish(engine::wait_for_context(amd_call(__func__)));
}

GPUVET_SIM_EXPORT int hipDeviceReset() {
  return finish(engine::reset_device(amd_call(__func__)));
}

GPUVET_SIM_EXPORT int hipMallocHost(void** pointer, std::size_t bytes) {
  return finish(engine::allocate_pinned(amd_call(__func__), pointer, bytes, 0));
}

GPUVET_SIM_EXPORT int hipMemcpy(void* destination, const void* source, std::size_t bytes,
                                Direction direction) {
  return finish(copy_now(amd_call(__func__), destination, source, bytes, direction));
}

GPUVET_SIM_EXPORT int hipMemset(void* destination, int value, std::size_t bytes) {
  return finish(engine::fill(amd_call(__func__), destination, value, bytes, StreamHandle::null));
}

GPUVET_SIM_EXPORT int hipDeviceGetLimit(std::size_t* value, int limit) {
  return finish(engine::get_limit(amd_call(__func__), value, limit));
}

GPUVET_SIM_EXPORT int hipDeviceSetLimit(int limit, std::size_t value) {
  return finish(engine::set_limit(amd_call(__func__), limit, value));
}

GPUVET_SIM_EXPORT int hipMemGetInfo(std::size_t* free, std::size_t* total) {
  return finish(engine::measure_memory(amd_call(__func__), free, total));
}

GPUVET_SIM_EXPORT int hipMalloc(void** pointer, std::size_t bytes) {
  return finish(engine::allocate_device(amd_call(__func__), pointer, bytes));
}

GPUVET_SIM_EXPORT int hipFree(void* pointer) {
  return finish(engine::free_device(amd_call(__func__), pointer));
}

GPUVET_SIM_EXPORT int hipHostMalloc(void** pointer, std::size_t bytes, unsigned flags) {
  return finish(engine::allocate_pinned(amd_call(__func__), pointer, bytes, flags & ~pinned_flags));
}

GPUVET_SIM_EXPORT int hipHostFree(void* pointer) {
  return finish(engine::free_pinned(amd_call(__func__), pointer));
}

GPUVET_SIM_EXPORT int hipHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  return finish(engine::register_host(amd_call(__func__), pointer, bytes, flags));
}

GPUVET_SIM_EXPORT int hipHostUnregister(void* pointer) {
  return finish(engine::unregister_host(amd_call(__func__), pointer));
}

GPUVET_SIM_EXPORT int hipHostGetDevicePointer(void** mapped, void* pointer, unsigned flags) {
  return finish(engine::map_host(amd_call(__func__), mapped, pointer, flags));
}

GPUVET_SIM_EXPORT int hipMemcpyAsync(void* destination, const void* source, std::size_t bytes,
                                     Direction direction, StreamHandle stream) {
  return finish(engine::copy(amd_call(__func__), destination, source, bytes, direction, stream));
}

GPUVET_SIM_EXPORT int hipMemsetAsync(void* destination, int value, std::size_t bytes,
                                     StreamHandle stream) {
  return finish(engine::fill(amd_call(__func__), destination, value, bytes, stream));
}

}  // namespace gpuvet::sim
