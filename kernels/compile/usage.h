#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/device/api_report.h"

namespace gpuvet::kernels {

/// What a compiler says that one kernel uses.
struct Usage {
  std::string name;  // As the linker knows it.
  std::int64_t registers = 0;
  std::int64_t scalar_registers = 0;
  std::int64_t shared_bytes = 0;  // Static.
  std::int64_t spill_bytes = 0;   // Stored, for each thread.
  std::int64_t barriers = 1;
  std::optional<std::int64_t> waves_per_simd;  // AMD's compiler's own figure.

  bool operator==(const Usage&) const = default;
};

/// Reads the log of `ptxas -v` or of `-Rpass-analysis=kernel-resource-usage`.
std::vector<Usage> parse_usage(std::string_view log, const std::string& architecture);

}  // namespace gpuvet::kernels
