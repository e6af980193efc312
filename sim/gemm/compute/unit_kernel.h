#pragma once

#include "sim/gemm/compute/matrix_unit.h"
#include "sim/gemm/compute/panels.h"

namespace gpuvet::sim {

/// Whole panels of A and B, and the column-major accumulators that their product is added to.
struct PanelProduct {
  Factors a;
  Factors b;
  std::int64_t depth = 0;
  std::span<float> accumulators;
};

/// True if all values are integers so small that the unit truncates nothing. Plain f32 arithmetic
/// then gives the same bits, and is faster.
bool is_exact_on(const MatrixUnit& unit, const PanelProduct& product);

/// Gives the same bits as calling `add_block` on each block of k in turn.
void add_on(const MatrixUnit& unit, const PanelProduct& product);

}  // namespace gpuvet::sim
