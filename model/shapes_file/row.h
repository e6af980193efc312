#pragma once

#include "model/shapes_file/types.h"

namespace gpuvet {

/// Adds a cell of the column `name`, unless it is empty or only describes the row. Throws
/// UsageError if the column is unknown or repeated.
void add_shape_cell(ShapeCells& cells, const std::string& name, const std::string& value);

/// Returns the GEMM that the cells describe. Throws if it is invalid or gpuvet cannot run it.
GemmProblem problem_of_row(const ShapeCells& cells);

}  // namespace gpuvet
