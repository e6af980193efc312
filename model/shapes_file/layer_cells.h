#pragma once

// The columns of a shapes file that only a layer has.

#include "model/layer.h"
#include "model/shapes_file/cells.h"

namespace gpuvet {

/// Throws UsageError.
LayerOptions layer_options_of_row(const ShapeCells& cells);

/// The inverse of layer_options_of_row(). An option that has its default gets no cell.
ShapeCells cells_of_layer_options(const LayerOptions& options);

}  // namespace gpuvet
