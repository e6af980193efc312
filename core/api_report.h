#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/stack.h"

namespace gpuvet {

/// A number that a driver may not give. Unknown is never 0.
using Figure = std::optional<std::int64_t>;

/// A multiprocessor is what AMD calls a compute unit.
struct DeviceLimits {
  Figure multiprocessors;
  Figure warp_size;
  Figure threads_per_block;
  Figure threads_per_multiprocessor;
  Figure blocks_per_multiprocessor;
  Figure registers_per_block;
  Figure registers_per_multiprocessor;
  Figure shared_bytes_per_block;
  Figure shared_bytes_per_block_opt_in;
  Figure shared_bytes_per_multiprocessor;
  Figure l2_bytes;
  Figure clock_khz;

  bool empty() const { return *this == DeviceLimits{}; }
  bool operator==(const DeviceLimits&) const = default;
};

/// A device's state at one moment.
struct DeviceReadings {
  Figure memory_total_bytes;
  Figure memory_used_bytes;
  Figure memory_free_bytes;
  Figure clock_mhz;
  Figure max_clock_mhz;
  Figure memory_clock_mhz;
  Figure temperature_celsius;
  Figure power_milliwatts;
  Figure power_limit_milliwatts;
  std::optional<std::vector<std::string>> throttle_reasons;

  bool operator==(const DeviceReadings&) const = default;
};

/// How a GPU is configured, where that changes its speed. Unknown is empty.
struct DeviceSetup {
  std::optional<bool> ecc;
  std::string mig_profile;  // Such as 1g.10gb. Empty for a whole GPU too.
  Figure power_limit_milliwatts;
  std::string compute_partition;  // Of an AMD GPU that can be split: such as SPX or CPX.
  std::string memory_partition;   // Likewise: such as NPS1.

  bool empty() const { return *this == DeviceSetup{}; }
  bool operator==(const DeviceSetup&) const = default;
};

/// A device as one API sees it.
struct ApiDevice {
  int index = 0;
  std::string name;
  std::string uuid;
  std::string parent_uuid;  // Of the GPU that a MIG instance is part of.
  std::string pci_address;  // Of an AMD GPU, whose monitor knows it by no UUID of HIP's.
  std::string architecture;
  Figure memory_bytes;
  DeviceLimits limits;
  std::optional<DeviceReadings> readings;
  /// With readings: the numbers that the driver, and so --device, gives to this GPU or its parts.
  std::vector<int> driver_indices;
  std::string error;  // Why it could not be described.

  bool operator==(const ApiDevice&) const = default;
};

/// What `gpuvet doctor` learns of one vendor API, whether or not a target can use it.
struct ApiReport {
  std::string api;      // Such as "cuda" or "nvml". Users' scripts match these.
  LibraryInfo library;  // Only the name, if it did not load.
  bool required = false;
  bool simulated = false;
  std::string kernel_driver;
  std::vector<std::string> absent_functions;  // Optional ones, whose features are off.
  std::vector<ApiDevice> devices;
  std::optional<Problem> problem;

  bool operator==(const ApiReport&) const = default;
};

}  // namespace gpuvet
