#include "sim/facades/facade.h"

namespace gpuvet::sim {

GPUVET_SIM_EXPORT int cuDevicePrimaryCtxRetain(ContextHandle* context, int device) {
  return engine::retain_primary(driver_call(__func__), context, device).code();
}

GPUVET_SIM_EXPORT int cuDevicePrimaryCtxRelease_v2(int device) {
  return engine::release_primary(driver_call(__func__), device).code();
}

GPUVET_SIM_EXPORT int cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* active) {
  return engine::primary_state(driver_call(__func__), device, flags, active).code();
}

GPUVET_SIM_EXPORT int cuDevicePrimaryCtxReset_v2(int device) {
  return engine::reset_device(driver_call(__func__), device).code();
}

GPUVET_SIM_EXPORT int cuCtxCreate_v2(ContextHandle* context, unsigned /*flags*/, int device) {
  return engine::create_context(driver_call(__func__), context, device).code();
}

GPUVET_SIM_EXPORT int cuCtxCreate_v3(ContextHandle* context, void* /*affinities*/, int /*count*/,
                                     unsigned /*flags*/, int device) {
  return engine::create_context(driver_call(__func__), context, device).code();
}

GPUVET_SIM_EXPORT int cuCtxCreate_v4(ContextHandle* context, void* /*parameters*/,
                                     unsigned /*flags*/, int device) {
  return engine::create_context(driver_call(__func__), context, device).code();
}

GPUVET_SIM_EXPORT int cuCtxDestroy_v2(ContextHandle context) {
  return engine::destroy_context(driver_call(__func__), context).code();
}

GPUVET_SIM_EXPORT int cuCtxPushCurrent_v2(ContextHandle context) {
  return engine::push_context(driver_call(__func__), context).code();
}

GPUVET_SIM_EXPORT int cuCtxPopCurrent_v2(ContextHandle* context) {
  return engine::pop_context(driver_call(__func__), context).code();
}

GPUVET_SIM_EXPORT int cuCtxSetCurrent(ContextHandle context) {
  return engine::set_context(driver_call(__func__), context).code();
}

GPUVET_SIM_EXPORT int cuCtxGetCurrent(ContextHandle* context) {
  return engine::get_context(driver_call(__func__), context).code();
}

GPUVET_SIM_EXPORT int cuCtxGetDevice(int* device) {
  return engine::context_ordinal(driver_call(__func__), device).code();
}

GPUVET_SIM_EXPORT int cuCtxSynchronize() {
  return engine::synchronize_context(driver_call(__func__)).code();
}

GPUVET_SIM_EXPORT int cuCtxGetDevice_v2(int* device, ContextHandle context) {
  return engine::context_ordinal(driver_call(__func__), device, context).code();
}

GPUVET_SIM_EXPORT int cuCtxSynchronize_v2(ContextHandle context) {
  return engine::synchronize_context(driver_call(__func__), context).code();
}

GPUVET_SIM_EXPORT int cuCtxGetLimit(std::size_t* value, int limit) {
  return engine::get_limit(driver_call(__func__), value, limit).code();
}

GPUVET_SIM_EXPORT int cuCtxSetLimit(int limit, std::size_t value) {
  return engine::set_limit(driver_call(__func__), limit, value).code();
}

GPUVET_SIM_EXPORT int cuDeviceGetDevResource(int device, SmResource* resource, int type) {
  return engine::device_resource(driver_call(__func__), device, resource, type).code();
}

GPUVET_SIM_EXPORT int cuDevSmResourceSplitByCount(SmResource* groups, unsigned* count,
                                                  const SmResource* input, SmResource* remainder,
                                                  unsigned flags, unsigned at_least) {
  return engine::split_resource(driver_call(__func__), groups, count, input, remainder, flags,
                                at_least)
      .code();
}

GPUVET_SIM_EXPORT int cuDevResourceGenerateDesc(PartitionHandle* partition, SmResource* resources,
                                                unsigned count) {
  return engine::describe_partition(driver_call(__func__), partition, resources, count).code();
}

GPUVET_SIM_EXPORT int cuGreenCtxCreate(GreenHandle* green, PartitionHandle partition, int device,
                                       unsigned flags) {
  return engine::create_green(driver_call(__func__), green, partition, device, flags).code();
}

GPUVET_SIM_EXPORT int cuGreenCtxDestroy(GreenHandle green) {
  return engine::destroy_green(driver_call(__func__), green).code();
}

GPUVET_SIM_EXPORT int cuCtxFromGreenCtx(ContextHandle* context, GreenHandle green) {
  return engine::context_of_green(driver_call(__func__), context, green).code();
}

GPUVET_SIM_EXPORT int cuGreenCtxGetDevResource(GreenHandle green, SmResource* resource, int type) {
  return engine::green_resource(driver_call(__func__), green, resource, type).code();
}

GPUVET_SIM_EXPORT int cuGreenCtxStreamCreate(StreamHandle* stream, GreenHandle green,
                                             unsigned flags, int /*priority*/) {
  return engine::create_green_stream(driver_call(__func__), stream, green, flags).code();
}

}  // namespace gpuvet::sim
