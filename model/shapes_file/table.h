#pragma once

// Finds the rows of a shapes file that is not JSON.

#include <string>
#include <utility>
#include <vector>

namespace gpuvet {

/// One shape as the file gives it.
struct ShapeEntry {
  std::string place;                                       // Such as "line 3".
  std::vector<std::pair<std::string, std::string>> cells;  // Each has its column's name first.
};

/// For cells without names: "MxNxK", or the three sizes.
ShapeEntry unnamed_entry(std::string place, const std::vector<std::string>& cells);

/// Throws UsageError for a line that may state work but is not a row of the table.
std::vector<ShapeEntry> entries_of_table(const std::string& text);

}  // namespace gpuvet
