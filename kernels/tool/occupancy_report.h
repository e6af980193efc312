#pragma once

#include "kernels/occupancy/model.h"
#include "model/device/api_report.h"

namespace gpuvet::kernels {

struct Launch {
  std::string kernel;  // Empty for plain figures.
  Footprint block;
  std::optional<std::int64_t> spill_bytes;
  std::optional<std::int64_t> compilers_waves;  // For each SIMD.
};

struct OccupancyReport {
  Architecture architecture;
  std::string compiler;  // Empty for plain figures, which are one launch.
  std::vector<Launch> launches;
  std::optional<std::int64_t> wanted_percent;
};

std::string to_text(const OccupancyReport& report);
std::string to_json(const OccupancyReport& report);

}  // namespace gpuvet::kernels
