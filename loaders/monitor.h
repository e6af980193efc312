#pragma once

#include "core/api_report.h"
#include "core/immovable.h"

namespace gpuvet {

/// One device's sensors. What cannot be read is unknown, and nothing throws.
class Monitor : Immovable {
 public:
  virtual ~Monitor() = default;

  virtual DeviceSetup setup() const = 0;
  virtual DeviceReadings read() const = 0;
  /// With no other query before it, in which the device might fall idle.
  virtual Figure power_milliwatts() const { return read().power_milliwatts; }
  /// Those that compute on the device, this one included.
  virtual Figure processes() const = 0;
};

/// The reason for a lower clock that is normal under load.
inline constexpr const char* power_cap_reason = "power-cap";

}  // namespace gpuvet
