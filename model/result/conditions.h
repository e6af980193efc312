#pragma once

#include "model/result/result.h"

namespace gpuvet {

/// Such as "ECC on, power limit 700 W".
std::string describe_setup(const DeviceSetup& setup);

/// The conditions under which a run was timed, a line each: the device's setup, the method, how
/// much output was checked, the sensor readings, throttling, and each sample flag.
std::vector<std::string> describe_conditions(const Run& run);

}  // namespace gpuvet
