#pragma once

// Helpers for the rows of Google Benchmark's "benchmarks" list.

#include "core/error.h"
#include "model/result/result.h"

namespace gpuvet {

inline std::string row_name(const Run& run, const Measurement& measurement) {
  return run.label + '/' + measurement.check.id;
}

/// Returns the nanoseconds in a row's `time_unit`. Throws UsageError that names the field `path`.
inline double nanoseconds_in(std::string_view unit, const std::string& path) {
  for (const auto& [name, size] : {std::pair{"ns", 1.0}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}}) {
    if (unit == name) {
      return size;
    }
  }
  throw UsageError(path + " must be ns, us, ms or s");
}

constexpr bool is_usable_time(double nanoseconds) {
  return nanoseconds >= 1e-3 && nanoseconds <= 1e18;
}

}  // namespace gpuvet
