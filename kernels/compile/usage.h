#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/device/api_report.h"

namespace gpuvet::kernels {

/// One kernel's resource usage, as its compiler reports it.
struct Usage {
  std::string name;  // The mangled name.
  std::int64_t registers = 0;
  std::int64_t scalar_registers = 0;
  std::int64_t shared_bytes = 0;  // Static.
  std::int64_t spill_bytes = 0;   // Spill stores per thread.
  std::int64_t barriers = 1;
  std::optional<std::int64_t> waves_per_simd;  // As AMD's compiler reports it.

  bool operator==(const Usage&) const = default;
};

/// Reads the log of `ptxas -v` or of `-Rpass-analysis=kernel-resource-usage`.
std::vector<Usage> parse_usage(std::string_view log, const std::string& architecture);

}  // namespace gpuvet::kernels
