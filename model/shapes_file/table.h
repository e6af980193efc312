#pragma once

// Finds the rows of a shapes file that is not JSON.

#include <string>
#include <utility>
#include <vector>

namespace gpuvet {

/// One shape, as written in the file.
struct ShapeEntry {
  std::string location;                                    // Such as "line 3".
  std::vector<std::pair<std::string, std::string>> cells;  // Column name and value.
};

/// Makes an entry from cells that have no column names: "MxNxK", or three sizes.
ShapeEntry unnamed_entry(std::string location, const std::vector<std::string>& cells);

/// Throws UsageError for a line that looks like a shape or a setting but is not a row of the table.
std::vector<ShapeEntry> entries_of_table(const std::string& text);

}  // namespace gpuvet
