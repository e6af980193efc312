#pragma once

// The types of a row in a shapes file, under the names that frameworks and vendors give them.

#include <map>
#include <string>

#include "model/gemm_problem.h"

namespace gpuvet {

/// One row's cells that are not empty, by their column's usual name.
using ShapeCells = std::map<std::string, std::string>;

/// True for a name such as "bf16" or "torch.float32", but not for a common word such as "half".
bool is_type_name(const std::string& word);

/// The one type that agrees with all the type columns. Throws UsageError if there is none.
DType dtype_of_row(const ShapeCells& cells, Layout layout);

}  // namespace gpuvet
