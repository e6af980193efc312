#pragma once

#include <string>
#include <vector>

#include "model/device/api_report.h"

namespace gpuvet {

/// Users' scripts match these: never rename one. A kernel that was compiled at run time has the
/// compiler's name, in lower case, as its origin.
namespace kernel_origin {
inline constexpr const char* cache = "cache";
inline constexpr const char* prebuilt = "prebuilt";
inline constexpr const char* driver = "driver";  // OpenCL, whose compiler is in the driver.
}  // namespace kernel_origin

/// One of gpuvet's own kernels, as loaded on a device.
struct KernelRecord {
  std::string name;
  std::string architecture;  // The architecture that it was built for.
  std::string origin;
  std::string compiler;
  std::optional<std::int64_t> registers;
  std::optional<std::int64_t> shared_bytes;
  std::optional<std::int64_t> spill_bytes;
  std::vector<std::string> warnings;  // Problems met while finding, building or loading it.

  bool operator==(const KernelRecord&) const = default;
};

/// A launch's resident blocks per multiprocessor, as gpuvet predicts and as the driver reports.
struct OccupancyRecord {
  std::int64_t threads = 0;
  std::optional<std::int64_t> registers;
  std::int64_t shared_bytes = 0;  // Static and dynamic.
  std::optional<std::int64_t> multiprocessors;
  std::optional<std::int64_t> predicted_blocks;
  std::optional<std::int64_t> reported_blocks;
  std::vector<std::string> limited_by;

  bool operator==(const OccupancyRecord&) const = default;
};

}  // namespace gpuvet
