#include "sim/facades/attributes.h"
#include "sim/facades/facade.h"
#include "sim/facades/properties.h"
#include "sim/facades/unsimulated.h"

namespace gpuvet::sim {
namespace {

constexpr unsigned pinned_flags = 0x7;  // Portable, mapped and write-combined.

const StatusNames error_names = {{0, "cudaSuccess"},
                                 {1, "cudaErrorInvalidValue"},
                                 {2, "cudaErrorMemoryAllocation"},
                                 {3, "cudaErrorInitializationError"},
                                 {21, "cudaErrorInvalidMemcpyDirection"},
                                 {34, "cudaErrorStubLibrary"},
                                 {35, "cudaErrorInsufficientDriver"},
                                 {46, "cudaErrorDevicesUnavailable"},
                                 {100, "cudaErrorNoDevice"},
                                 {101, "cudaErrorInvalidDevice"},
                                 {214, "cudaErrorECCUncorrectable"},
                                 {304, "cudaErrorOperatingSystem"},
                                 {400, "cudaErrorInvalidResourceHandle"},
                                 {600, "cudaErrorNotReady"},
                                 {700, "cudaErrorIllegalAddress"},
                                 {702, "cudaErrorLaunchTimeout"},
                                 {719, "cudaErrorLaunchFailure"},
                                 {801, "cudaErrorNotSupported"},
                                 {802, "cudaErrorSystemNotReady"},
                                 {803, "cudaErrorSystemDriverMismatch"},
                                 {804, "cudaErrorCompatNotSupportedOnDevice"},
                                 {999, "cudaErrorUnknown"}};

thread_local int last_error = 0;

/// An error stays until it is read. Not being ready is no error.
int finish(Outcome outcome) {
  if (!outcome.ok() && outcome.status != Status::not_ready) {
    last_error = outcome.code();
  }
  return outcome.code();
}

constexpr PropertiesLayout properties_of_13{.size = 1008,
                                            .multiprocessors = 384,
                                            .integrated = 388,
                                            .pci_bus = 568,
                                            .l2_bytes = 596,
                                            .multiprocessor_threads = 604};

}  // namespace

GPUVET_SIM_EXPORT int cudaRuntimeGetVersion(int* version) {
  constexpr std::array versions{11'080, 12'090, 13'000};
  return finish(
      answer(engine::enter(nvidia_call(__func__)), version, versions[library_release - 11]));
}

GPUVET_SIM_EXPORT int cudaDriverGetVersion(int* version) {
  return finish(engine::cuda_driver_version(nvidia_call(__func__), version));
}

GPUVET_SIM_EXPORT const char* cudaGetErrorName(int error) {
  return name_status(nvidia_call(__func__), error, error_names, "unrecognized error code");
}

GPUVET_SIM_EXPORT const char* cudaGetErrorString(int error) {
  return name_status(nvidia_call(__func__), error, error_names, "unrecognized error code");
}

GPUVET_SIM_EXPORT int cudaPeekAtLastError() {
  finish(engine::check_context(nvidia_call(__func__)));
  return last_error;
}

GPUVET_SIM_EXPORT int cudaGetLastError() {
  finish(engine::check_context(nvidia_call(__func__)));
  return std::exchange(last_error, 0);
}

// In 12 this name keeps the layout of 11, and the header renames calls to the one below.
GPUVET_SIM_EXPORT int cudaGetDeviceProperties(void* properties, int device) {
  const PropertiesLayout layout =
      library_release < 13 ? PropertiesLayout{.size = 728} : properties_of_13;
  return finish(write_properties(nvidia_call(__func__), properties, device, layout));
}

// Only 12 exports this.
GPUVET_SIM_EXPORT int cudaGetDeviceProperties_v2(void* properties, int device) {
  return finish(write_properties(nvidia_call(__func__), properties, device, {.size = 1032}));
}

GPUVET_SIM_EXPORT int cudaDeviceGetAttribute(int* value, int attribute, int device) {
  return finish(write_attribute(nvidia_call(__func__), value, attribute, device));
}

GPUVET_SIM_EXPORT int cudaGetDeviceCount(int* count) {
  return finish(engine::count_devices(nvidia_call(__func__), count));
}

GPUVET_SIM_EXPORT int cudaSetDevice(int device) {
  return finish(engine::select_device(nvidia_call(__func__), device));
}

GPUVET_SIM_EXPORT int cudaGetDevice(int* device) {
  return finish(engine::context_ordinal(nvidia_call(__func__), device));
}

GPUVET_SIM_EXPORT int cudaDeviceGetPCIBusId(char* text, int size, int device) {
  return finish(write_bus_id(nvidia_call(__func__), text, size, device));
}

GPUVET_SIM_EXPORT int cudaDeviceSynchronize() {
  return finish(engine::wait_for_context(nvidia_call(__func__)));
}

GPUVET_SIM_EXPORT int cudaDeviceReset() {
  return finish(engine::reset_device(nvidia_call(__func__)));
}

GPUVET_SIM_EXPORT int cudaMallocHost(void** pointer, std::size_t bytes) {
  return finish(engine::allocate_pinned(nvidia_call(__func__), pointer, bytes, 0));
}

GPUVET_SIM_EXPORT int cudaMemcpy(void* destination, const void* source, std::size_t bytes,
                                 Direction direction) {
  return finish(copy_now(nvidia_call(__func__), destination, source, bytes, direction));
}

GPUVET_SIM_EXPORT int cudaMemset(void* destination, int value, std::size_t bytes) {
  return finish(engine::fill(nvidia_call(__func__), destination, value, bytes, StreamHandle::null));
}

GPUVET_SIM_EXPORT int cudaStreamCreate(StreamHandle* stream) {
  return finish(engine::create_stream(nvidia_call(__func__), stream, 0));
}

GPUVET_SIM_EXPORT int cudaEventCreateWithFlags(EventHandle* event, unsigned flags) {
  return finish(engine::create_event(nvidia_call(__func__), event, flags));
}

GPUVET_SIM_EXPORT int cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return finish(engine::measure_memory(nvidia_call(__func__), free, total));
}

GPUVET_SIM_EXPORT int cudaMalloc(void** pointer, std::size_t bytes) {
  return finish(engine::allocate_device(nvidia_call(__func__), pointer, bytes));
}

GPUVET_SIM_EXPORT int cudaFree(void* pointer) {
  return finish(engine::free_device(nvidia_call(__func__), pointer));
}

GPUVET_SIM_EXPORT int cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return finish(
      engine::allocate_pinned(nvidia_call(__func__), pointer, bytes, flags & ~pinned_flags));
}

GPUVET_SIM_EXPORT int cudaFreeHost(void* pointer) {
  return finish(engine::free_pinned(nvidia_call(__func__), pointer));
}

GPUVET_SIM_EXPORT int cudaMemcpyAsync(void* destination, const void* source, std::size_t bytes,
                                      Direction direction, StreamHandle stream) {
  return finish(engine::copy(nvidia_call(__func__), destination, source, bytes, direction, stream));
}

GPUVET_SIM_EXPORT int cudaMemsetAsync(void* destination, int value, std::size_t bytes,
                                      StreamHandle stream) {
  return finish(engine::fill(nvidia_call(__func__), destination, value, bytes, stream));
}

GPUVET_SIM_EXPORT int cudaStreamCreateWithFlags(StreamHandle* stream, unsigned flags) {
  return finish(engine::create_stream(nvidia_call(__func__), stream, flags));
}

GPUVET_SIM_EXPORT int cudaStreamDestroy(StreamHandle stream) {
  return finish(engine::destroy_stream(nvidia_call(__func__), stream));
}

GPUVET_SIM_EXPORT int cudaLaunchHostFunc(StreamHandle stream, void (*function)(void*), void* data) {
  return finish(engine::launch_host_function(nvidia_call(__func__), stream, function, data));
}

GPUVET_SIM_EXPORT int cudaStreamSynchronize(StreamHandle stream) {
  return finish(engine::wait_for_stream(nvidia_call(__func__), stream));
}

GPUVET_SIM_EXPORT int cudaStreamQuery(StreamHandle stream) {
  return finish(engine::query_stream(nvidia_call(__func__), stream));
}

GPUVET_SIM_EXPORT int cudaEventCreate(EventHandle* event) {
  return finish(engine::create_event(nvidia_call(__func__), event));
}

GPUVET_SIM_EXPORT int cudaEventDestroy(EventHandle event) {
  return finish(engine::destroy_event(nvidia_call(__func__), event));
}

GPUVET_SIM_EXPORT int cudaEventRecord(EventHandle event, StreamHandle stream) {
  return finish(engine::record_event(nvidia_call(__func__), event, stream));
}

GPUVET_SIM_EXPORT int cudaEventSynchronize(EventHandle event) {
  return finish(engine::wait_for_event(nvidia_call(__func__), event));
}

GPUVET_SIM_EXPORT int cudaEventQuery(EventHandle event) {
  return finish(engine::query_event(nvidia_call(__func__), event));
}

GPUVET_SIM_EXPORT int cudaEventElapsedTime(float* milliseconds, EventHandle start,
                                           EventHandle end) {
  return finish(engine::time_between(nvidia_call(__func__), milliseconds, start, end));
}

int refuse_unsimulated(const char* name) {
  return finish(engine::unsimulated(nvidia_call(name)));
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the compiler's
GPUVET_SIM_IGNORED(__cudaRegisterFatBinary)
GPUVET_SIM_IGNORED(__cudaRegisterFatBinaryEnd)
GPUVET_SIM_IGNORED(__cudaUnregisterFatBinary)
GPUVET_SIM_IGNORED(__cudaRegisterFunction)
GPUVET_SIM_IGNORED(__cudaRegisterVar)
GPUVET_SIM_IGNORED(__cudaInitModule)
GPUVET_SIM_IGNORED(__cudaGetKernel)
GPUVET_SIM_IGNORED(__cudaPushCallConfiguration)
GPUVET_SIM_IGNORED(__cudaPopCallConfiguration)
GPUVET_SIM_UNSIMULATED(__cudaLaunchKernel)
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace gpuvet::sim
