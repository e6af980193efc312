#pragma once

#include <string>
#include <string_view>

#include "core/error.h"

namespace gpuvet {

/// Of a Google Benchmark row's `time_unit`; 0 if it is none.
constexpr double nanoseconds_in(std::string_view unit) {
  return unit == "ns" ? 1 : unit == "us" ? 1e3 : unit == "ms" ? 1e6 : unit == "s" ? 1e9 : 0;
}

/// The same, but throws UsageError that names the row.
inline double nanoseconds_in(std::string_view unit, const std::string& row) {
  if (nanoseconds_in(unit) == 0) {
    throw UsageError(row + ".time_unit must be ns, us, ms or s");
  }
  return nanoseconds_in(unit);
}

constexpr bool is_usable_time(double nanoseconds) {
  return nanoseconds >= 1e-3 && nanoseconds <= 1e18;
}

}  // namespace gpuvet
