#include "sim/facades/facade.h"

namespace gpuvet::sim {

GPUVET_SIM_EXPORT int cuStreamCreate(StreamHandle* stream, unsigned flags) {
  return engine::create_stream(driver_call(__func__), stream, flags).code();
}

GPUVET_SIM_EXPORT int cuStreamDestroy_v2(StreamHandle stream) {
  return engine::destroy_stream(driver_call(__func__), stream).code();
}

GPUVET_SIM_EXPORT int cuStreamSynchronize(StreamHandle stream) {
  return engine::synchronize_stream(driver_call(__func__), stream).code();
}

GPUVET_SIM_EXPORT int cuLaunchHostFunc(StreamHandle stream, void (*function)(void*), void* data) {
  return engine::launch_host_function(driver_call(__func__), stream, function, data).code();
}

GPUVET_SIM_EXPORT int cuStreamQuery(StreamHandle stream) {
  return engine::query_stream(driver_call(__func__), stream).code();
}

GPUVET_SIM_EXPORT int cuEventCreate(EventHandle* event, unsigned flags) {
  return engine::create_event(driver_call(__func__), event, flags).code();
}

GPUVET_SIM_EXPORT int cuEventDestroy_v2(EventHandle event) {
  return engine::destroy_event(driver_call(__func__), event).code();
}

GPUVET_SIM_EXPORT int cuEventRecord(EventHandle event, StreamHandle stream) {
  return engine::record_event(driver_call(__func__), event, stream).code();
}

GPUVET_SIM_EXPORT int cuEventSynchronize(EventHandle event) {
  return engine::synchronize_event(driver_call(__func__), event).code();
}

GPUVET_SIM_EXPORT int cuEventQuery(EventHandle event) {
  return engine::query_event(driver_call(__func__), event).code();
}

GPUVET_SIM_EXPORT int cuEventElapsedTime(float* milliseconds, EventHandle start, EventHandle end) {
  return engine::elapsed_time(driver_call(__func__), milliseconds, start, end).code();
}

GPUVET_SIM_EXPORT int cuEventElapsedTime_v2(float* milliseconds, EventHandle start,
                                            EventHandle end) {
  return engine::elapsed_time(driver_call(__func__), milliseconds, start, end).code();
}

}  // namespace gpuvet::sim
