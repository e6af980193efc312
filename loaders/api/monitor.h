#pragma once

#include "core/immovable.h"
#include "core/os/host.h"
#include "model/device/api_report.h"

namespace gpuvet {

/// One device's sensors. What cannot be read is unknown, and nothing throws.
class Monitor : Immovable {
 public:
  virtual ~Monitor() = default;

  virtual DeviceSetup setup() const = 0;
  /// Only what changes under load: the two clocks, the temperature, the power and the throttle
  /// reasons. Any thread may call it, and often. An MI300's reasons are those since the last call.
  virtual DeviceReadings read() const = 0;
  /// How long a load must have run before read().power_milliwatts describes only that load.
  virtual Seconds power_lag() const = 0;
  /// Those that compute on the device, this one included.
  virtual std::optional<std::int64_t> processes() const = 0;
};

/// A monitor keeps to one sensor, so that its lag holds for every reading.
enum class PowerSensor { instant, average };

/// NVML's average is over a second, and AMD's is taken to be no longer.
constexpr Seconds lag_of(PowerSensor sensor) {
  return Seconds(sensor == PowerSensor::instant ? 0.125 : 1.1);
}

/// The reason for a lower clock that is normal under load.
inline constexpr const char* power_cap_reason = "power-cap";

}  // namespace gpuvet
