#pragma once

#include "core/text/text.h"
#include "loaders/common/api_table.h"

namespace gpuvet::cuda {

using NvmlCount = unsigned long long;

/// nvmlMemory_t, in which `used` includes what the driver reserves.
struct NvmlMemory {
  NvmlCount total;
  NvmlCount free;
  NvmlCount used;
};

/// nvmlFieldValue_t.
struct NvmlField {
  unsigned id;
  unsigned scope;
  long long timestamp;
  long long latency;
  int type;
  int status;
  NvmlCount value;  // A union. A narrower member leaves the upper bytes undefined.
};

// The three _v2 functions go together: the bare ones number the devices differently.
// clang-format off
#define GPUVET_NVML_FUNCTIONS(X)                                                                   \
  X(init,           nvmlInit_v2,                     required, int())                              \
  X(shutdown,       nvmlShutdown,                    required, int())                              \
  X(error_string,   nvmlErrorString,                 required, const char*(int))                   \
  X(driver_version, nvmlSystemGetDriverVersion,      required, int(char*, unsigned))               \
  X(device_count,   nvmlDeviceGetCount_v2,           required, int(unsigned*))                     \
  X(device_at,      nvmlDeviceGetHandleByIndex_v2,   required, int(unsigned, void**))              \
  X(device_named,   nvmlDeviceGetHandleByUUID,       optional, int(const char*, void**))           \
  X(device_name,    nvmlDeviceGetName,               required, int(void*, char*, unsigned))        \
  X(device_uuid,    nvmlDeviceGetUUID,               required, int(void*, char*, unsigned))        \
  X(memory,         nvmlDeviceGetMemoryInfo,         optional, int(void*, NvmlMemory*))            \
  X(clock,          nvmlDeviceGetClockInfo,          optional, int(void*, int, unsigned*))         \
  X(max_clock,      nvmlDeviceGetMaxClockInfo,       optional, int(void*, int, unsigned*))         \
  X(temperature,    nvmlDeviceGetTemperature,        optional, int(void*, int, unsigned*))         \
  X(power,          nvmlDeviceGetPowerUsage,         optional, int(void*, unsigned*))              \
  X(power_limit,    nvmlDeviceGetEnforcedPowerLimit, optional, int(void*, unsigned*))              \
  X(field_values,   nvmlDeviceGetFieldValues,        optional, int(void*, int, NvmlField*))        \
  X(ecc_mode,       nvmlDeviceGetEccMode,            optional, int(void*, int*, int*))             \
  X(mig_mode,       nvmlDeviceGetMigMode,            optional, int(void*, unsigned*, unsigned*))   \
  X(processes,      nvmlDeviceGetComputeRunningProcesses_v3, optional,                             \
    int(void*, unsigned*, void*))                                                                  \
  X(event_reasons,    nvmlDeviceGetCurrentClocksEventReasons,    optional, int(void*, NvmlCount*)) \
  X(throttle_reasons, nvmlDeviceGetCurrentClocksThrottleReasons, optional, int(void*, NvmlCount*))

#define GPUVET_NVML_CONSTANTS(X)                                                 \
  X(sm_clock,               NVML_CLOCK_SM,                                1)     \
  X(memory_clock,           NVML_CLOCK_MEM,                               2)     \
  X(die_sensor,             NVML_TEMPERATURE_GPU,                         0)     \
  X(instant_power,          NVML_FI_DEV_POWER_INSTANT,                    186)   \
  X(type_unsigned,          NVML_VALUE_TYPE_UNSIGNED_INT,                 1)     \
  X(type_unsigned_long,     NVML_VALUE_TYPE_UNSIGNED_LONG,                2)     \
  X(type_unsigned_64,       NVML_VALUE_TYPE_UNSIGNED_LONG_LONG,           3)     \
  X(text_bytes,             NVML_DEVICE_UUID_V2_BUFFER_SIZE,              96)    \
  X(insufficient_size,      NVML_ERROR_INSUFFICIENT_SIZE,                 7)     \
  X(driver_not_loaded,      NVML_ERROR_DRIVER_NOT_LOADED,                 9)     \
  X(version_mismatch,       NVML_ERROR_LIB_RM_VERSION_MISMATCH,           18)    \
  X(reason_power_cap,       nvmlClocksThrottleReasonSwPowerCap,           0x4)   \
  X(reason_slowdown,        nvmlClocksThrottleReasonHwSlowdown,           0x8)   \
  X(reason_sync_boost,      nvmlClocksThrottleReasonSyncBoost,            0x10)  \
  X(reason_software_heat,   nvmlClocksThrottleReasonSwThermalSlowdown,    0x20)  \
  X(reason_hardware_heat,   nvmlClocksThrottleReasonHwThermalSlowdown,    0x40)  \
  X(reason_power_brake,     nvmlClocksThrottleReasonHwPowerBrakeSlowdown, 0x80)  \
  X(reason_display,         nvmlClocksThrottleReasonDisplayClockSetting,  0x100)
// clang-format on

struct NvmlApi {
  GPUVET_FUNCTIONS(GPUVET_NVML_FUNCTIONS)
  GPUVET_CONSTANTS(GPUVET_NVML_CONSTANTS)

  std::string status_name(int status) const {
    return std::string(first_line(trim(text_or_empty(error_string(status)))));
  }
};

}  // namespace gpuvet::cuda
