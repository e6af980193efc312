#pragma once

#include <array>

#include "tests/sim/support/simulation.h"

namespace gpuvet::sim {

inline constexpr const char* driver_file = "libcuda.so.1";
inline constexpr const char* nvml_file = "libnvidia-ml.so.1";

/// `name` is without its "cu".
template <class... Arguments>
int cu(const std::string& name, Arguments... arguments) {
  return call(driver_file, "cu" + name, arguments...);
}

template <class... Arguments>
void must_cu(const std::string& name, Arguments... arguments) {
  EXPECT_EQ(cu(name, arguments...), 0) << name;
}

/// Makes a call that must succeed, and returns what it wrote through its first argument.
template <class Value = void*, class... Arguments>
Value query_cu(const std::string& name, Arguments... arguments) {
  Value answer{};
  must_cu(name, &answer, arguments...);
  return answer;
}

inline Transcript on_nvidia(const std::string& fields, const std::function<void()>& body) {
  return simulate(scenario_text("nvidia", fields), body);
}

/// Starts the driver, and makes a device's primary context current.
inline void* enter_device(int device = 0) {
  must_cu("Init", 0U);
  void* const context = query_cu("DevicePrimaryCtxRetain", device);
  must_cu("CtxSetCurrent", context);
  return context;
}

/// Runs `body` with the first device's primary context retained and current.
inline Transcript in_context(const std::string& fields, const std::function<void()>& body) {
  return on_nvidia(fields, [&] {
    enter_device();
    body();
    must_cu("DevicePrimaryCtxRelease_v2", 0);
  });
}

/// Three devices with 1, 2 and 3 bytes of memory, so that a test can tell them apart.
inline constexpr const char* three_nvidia_devices = R"("devices": [
    {"memory_bytes": 1, "uuid": "GPU-aa000000-0000-0000-0000-000000000000"},
    {"memory_bytes": 2, "uuid": "GPU-ab000000-0000-0000-0000-000000000000"},
    {"memory_bytes": 3, "uuid": "GPU-cc000000-0000-0000-0000-000000000000",
     "mig_uuid": "MIG-dd000000-0000-0000-0000-000000000001"}])";

}  // namespace gpuvet::sim
