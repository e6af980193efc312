#pragma once

#include "kernels/occupancy/model.h"
#include "model/device/api_report.h"

namespace gpuvet::kernels {

struct Launch {
  std::string kernel;  // Empty if the user gave numbers rather than a kernel.
  BlockResources block;
  std::optional<std::int64_t> spill_bytes;
  std::optional<std::int64_t> compiler_waves;  // Waves per SIMD, as the compiler reports them.
};

struct OccupancyReport {
  Architecture architecture;
  std::string compiler;  // Empty if the user gave numbers, which describe one launch.
  std::vector<Launch> launches;
  std::optional<std::int64_t> wanted_percent;
};

std::string to_text(const OccupancyReport& report);
std::string to_json(const OccupancyReport& report);

}  // namespace gpuvet::kernels
