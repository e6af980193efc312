#pragma once

#include "core/api_report.h"
#include "kernels/occupancy/model.h"

namespace gpuvet::kernels {

struct Launch {
  std::string kernel;  // Empty for plain figures.
  Footprint block;
  Figure spill_bytes;
  Figure compilers_waves;  // For each SIMD.
};

struct OccupancyReport {
  Architecture architecture;
  std::string compiler;  // Empty for plain figures, which are one launch.
  std::vector<Launch> launches;
  Figure wanted_percent;
};

std::string to_text(const OccupancyReport& report);
std::string to_json(const OccupancyReport& report);

}  // namespace gpuvet::kernels
