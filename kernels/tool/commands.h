#pragma once

// The gpuvet-kernels commands, which need no device. All of these throw Error.

#include <optional>
#include <string>
#include <vector>

#include "kernels/compile/toolchain.h"
#include "kernels/occupancy/model.h"
#include "model/device/api_report.h"

namespace gpuvet::kernels {

struct OccupancyRequest {
  std::string architecture;
  std::optional<std::int64_t> threads;
  std::optional<std::int64_t> registers;
  std::optional<std::int64_t> shared_bytes;
  std::optional<std::int64_t> wanted_percent;
  fs::path file;
  std::vector<std::string> definitions;  // Each is NAME or NAME=VALUE.
  std::vector<fs::path> include_folders;
  bool json = false;
};

/// Reports occupancy for the given numbers, for the user's file or, with neither, for gpuvet's
/// kernels.
ExitCode report_occupancy(const OccupancyRequest& request, const LoadContext& context);

/// Builds every kernel into `folder`, as the package ships them. For PTX, only the main GEMM.
ExitCode prebuild(const std::vector<std::string>& architectures, BuilderKind kind,
                  const fs::path& folder, const LoadContext& context);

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
