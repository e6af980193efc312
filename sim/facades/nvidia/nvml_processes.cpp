#include <utility>

#include "sim/facades/nvidia/nvml_status.h"

namespace gpuvet::sim {
namespace {

/// nvmlProcessInfo_v1_t.
struct ProcessInfoV1 {
  unsigned id;
  std::uint64_t used_bytes;
};

/// nvmlProcessInfo_t, which the _v2 and _v3 functions share.
struct ProcessInfo {
  unsigned id;
  std::uint64_t used_bytes;
  unsigned gpu_instance = UINT32_MAX;
  unsigned compute_instance = UINT32_MAX;
};

template <class Info>
int list_compute_processes(const char* name, NvmlHandle device, unsigned* count, Info* processes) {
  SensorInfo info;
  const Outcome outcome = engine::read_sensors(nvml_call(name), device, info);
  if (!outcome.ok() || count == nullptr || (*count > 0 && processes == nullptr)) {
    return nvml_status(outcome.ok() ? Outcome{Status::invalid_value} : outcome);
  }
  const auto others = static_cast<unsigned>(info.readings.other_processes);
  const unsigned all = others + (info.own_process ? 1 : 0);
  if (std::exchange(*count, all) < all) {
    return insufficient_size;
  }
  constexpr unsigned above_any_real_id = 1 << 23;
  for (unsigned i = 0; i < all; ++i) {
    processes[i] = i < others ? Info{above_any_real_id + i, 0}
                              : Info{info.own_process.value_or(0), info.used_bytes};
  }
  return 0;
}

int count_graphics_processes(const char* name, NvmlHandle device, unsigned* count) {
  SensorInfo info;
  const Outcome outcome = engine::read_sensors(nvml_call(name), device, info);
  return nvml_status(set_output(outcome, count, 0));
}

}  // namespace

GPUVET_SIM_EXPORT int nvmlDeviceGetComputeRunningProcesses(NvmlHandle device, unsigned* count,
                                                           ProcessInfoV1* processes) {
  return list_compute_processes(__func__, device, count, processes);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetComputeRunningProcesses_v2(NvmlHandle device, unsigned* count,
                                                              ProcessInfo* processes) {
  return list_compute_processes(__func__, device, count, processes);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetComputeRunningProcesses_v3(NvmlHandle device, unsigned* count,
                                                              ProcessInfo* processes) {
  return list_compute_processes(__func__, device, count, processes);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetGraphicsRunningProcesses(NvmlHandle device, unsigned* count,
                                                            ProcessInfoV1* /*processes*/) {
  return count_graphics_processes(__func__, device, count);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetGraphicsRunningProcesses_v2(NvmlHandle device, unsigned* count,
                                                               ProcessInfo* /*processes*/) {
  return count_graphics_processes(__func__, device, count);
}

GPUVET_SIM_EXPORT int nvmlDeviceGetGraphicsRunningProcesses_v3(NvmlHandle device, unsigned* count,
                                                               ProcessInfo* /*processes*/) {
  return count_graphics_processes(__func__, device, count);
}

}  // namespace gpuvet::sim
