#pragma once

// A table as spreadsheets and people save it.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuvet {

struct TableRow {
  std::size_t line = 0;  // From 1.
  std::vector<std::string> cells;
};

/// True if the row starts with '#', unless that is a spreadsheet's error such as #N/A.
bool is_comment(const TableRow& row);

/// Trimmed and unquoted, without the rows that are blank. A space as the separator stands for any
/// run of white space.
std::vector<TableRow> split_table(std::string_view text, char separator);

/// The rows from the first that `is_start` accepts, with whichever separator finds one first.
/// Empty if none does.
std::vector<TableRow> find_table(std::string_view text,
                                 const std::function<bool(const TableRow&)>& is_start);

/// Takes 4096, 4096.0, 4,096 and 4.096E+03. Throws UsageError, also for 1,000, which may be 1.
std::int64_t parse_cell_count(const std::string& cell);

}  // namespace gpuvet
