#pragma once

#include <string>
#include <vector>

namespace gpuvet {

/// Rows of equal length. The first row holds the column headings.
using TextTable = std::vector<std::vector<std::string>>;

/// Removes the columns that have only a heading.
TextTable without_empty_columns(TextTable table);

/// Formats one line per row. Columns that hold numbers are right-aligned.
std::string align_columns(const TextTable& table);

}  // namespace gpuvet
