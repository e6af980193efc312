#include "sim/facades/attributes.h"
#include "sim/facades/hip_status.h"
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

GPUVET_SIM_EXPORT int hipGetLastError() {
  const Outcome context = engine::check_context(amd_call(__func__));
  const int error = std::exchange(last_hip_error, 0);
  return context.ok() ? error : context.code();
}

// This name keeps the layout of ROCm 5 in every release.
GPUVET_SIM_EXPORT int hipGetDeviceProperties(void* properties, int device) {
  constexpr PropertiesLayout layout{
      .size = 792, .total_memory = 256, .major = 328, .architecture = 396};
  return finish(write_properties(amd_call(__func__), properties, device, layout));
}

// ROCm 5 does not export this.
GPUVET_SIM_EXPORT int hipGetDevicePropertiesR0600(void* properties, int device) {
  constexpr PropertiesLayout layout{
      .size = 1472, .uuid = 256, .total_memory = 288, .major = 360, .architecture = 1160};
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

GPUVET_SIM_EXPORT int hipStreamCreateWithFlags(StreamHandle* stream, unsigned flags) {
  return finish(engine::create_stream(amd_call(__func__), stream, flags));
}

GPUVET_SIM_EXPORT int hipStreamDestroy(StreamHandle stream) {
  return finish(engine::destroy_stream(amd_call(__func__), stream));
}

GPUVET_SIM_EXPORT int hipLaunchHostFunc(StreamHandle stream, void (*function)(void*), void* data) {
  return finish(engine::launch_host_function(amd_call(__func__), stream, function, data));
}

GPUVET_SIM_EXPORT int hipStreamSynchronize(StreamHandle stream) {
  return finish(engine::wait_for_stream(amd_call(__func__), stream));
}

GPUVET_SIM_EXPORT int hipStreamQuery(StreamHandle stream) {
  return finish(engine::query_stream(amd_call(__func__), stream));
}

GPUVET_SIM_EXPORT int hipEventCreate(EventHandle* event) {
  return finish(engine::create_event(amd_call(__func__), event));
}

GPUVET_SIM_EXPORT int hipEventDestroy(EventHandle event) {
  return finish(engine::destroy_event(amd_call(__func__), event));
}

GPUVET_SIM_EXPORT int hipEventRecord(EventHandle event, StreamHandle stream) {
  return finish(engine::record_event(amd_call(__func__), event, stream));
}

GPUVET_SIM_EXPORT int hipEventSynchronize(EventHandle event) {
  return finish(engine::wait_for_event(amd_call(__func__), event));
}

GPUVET_SIM_EXPORT int hipEventQuery(EventHandle event) {
  return finish(engine::query_event(amd_call(__func__), event));
}

GPUVET_SIM_EXPORT int hipEventElapsedTime(float* milliseconds, EventHandle start, EventHandle end) {
  return finish(engine::time_between(amd_call(__func__), milliseconds, start, end));
}

}  // namespace gpuvet::sim
