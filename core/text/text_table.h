#pragma once

#include <string>
#include <vector>

namespace gpuvet {

/// The first row is the heading, and all have the same length.
using TextTable = std::vector<std::vector<std::string>>;

/// Without the columns that have only a heading.
TextTable without_empty_columns(TextTable table);

/// A line for each row. A column of numbers is set to the right.
std::string align_columns(const TextTable& table);

}  // namespace gpuvet
