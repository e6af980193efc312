#pragma once

// The packed operand layout. A panel of A has `tile_rows` rows, and a panel of B has `tile_columns`
// columns. Within a panel, the values for one step of k are contiguous.

#include <cstdint>

namespace gpuvet::sim {

inline constexpr std::int64_t tile_columns = 4;
template <class T>
inline constexpr std::int64_t tile_rows = 32 / sizeof(T);

/// Returns a value's index in panels of `Width` that are `depth` steps long. `across` is its row of
/// A, or its column of B.
template <std::int64_t Width>
constexpr std::int64_t panel_index(std::int64_t across, std::int64_t step, std::int64_t depth) {
  return (across / Width * depth + step) * Width + across % Width;
}

}  // namespace gpuvet::sim
