#pragma once

#include <string>
#include <vector>

#include "model/device/api_report.h"

namespace gpuvet {

/// Users' scripts match these: never rename one. A compiler's is its own name in lower case.
namespace kernel_origin {
inline constexpr const char* cache = "cache";
inline constexpr const char* prebuilt = "prebuilt";
inline constexpr const char* driver = "driver";  // OpenCL's compiler is part of it.
}  // namespace kernel_origin

/// One of our own kernels, as a device took it.
struct KernelRecord {
  std::string name;
  std::string architecture;  // That it was built for.
  std::string origin;
  std::string compiler;
  std::optional<std::int64_t> registers;
  std::optional<std::int64_t> shared_bytes;
  std::optional<std::int64_t> spill_bytes;
  std::vector<std::string> warnings;  // What went wrong on the way to it.

  bool operator==(const KernelRecord&) const = default;
};

/// One launch's blocks on a multiprocessor, by our model and by the driver.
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
