#include <bit>

#include "sim/facades/amd/hip_status.h"

namespace gpuvet::sim {

GPUVET_SIM_EXPORT int hipStreamCreate(StreamHandle* stream) {
  return finish(engine::create_stream(amd_call(__func__), stream, 0));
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

GPUVET_SIM_EXPORT int hipEventCreateWithFlags(EventHandle* event, unsigned flags) {
  // An event may name one scope for its fence. ROCm 5 is as 5.2, which cannot turn the fence off.
  const unsigned scope = flags & (library_release < 6 ? 0xc000'0000 : 0xe000'0000);
  return finish(engine::create_event(amd_call(__func__), event,
                                     std::has_single_bit(scope) ? flags & ~scope : flags));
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
