#pragma once

#include <span>
#include <vector>

#include "model/dtype.h"
#include "reference/layer/draws.h"

namespace gpuvet {

/// A *slice* is the positions along k at which one column of activations is not 0.
inline constexpr int slice_elements = 32;

/// In each slice of a row, the weights' magnitudes add up to at most this many of the row's units.
/// Every partial sum is then exact in bf16, and leaves f16 three bits to spare.
inline constexpr int slice_budget = 256;

/// Appends a row of weights that are whole multiples of `unit`, a power of two. `order` lists the
/// positions along k, slice by slice.
void pack_exact_row(DType dtype, std::span<const int> order, float unit, Draws& draws,
                    std::vector<std::byte>& bytes);

}  // namespace gpuvet
