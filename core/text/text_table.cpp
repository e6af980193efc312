#include "core/text/text_table.h"

#include <algorithm>

#include <fmt/format.h>

namespace gpuvet {

TextTable without_empty_columns(TextTable table) {
  for (std::size_t column = table.front().size(); column-- > 0;) {
    if (std::all_of(table.begin() + 1, table.end(),
                    [&](const auto& row) { return row[column].empty(); })) {
      for (std::vector<std::string>& row : table) {
        row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
      }
    }
  }
  return table;
}

std::string align_columns(const TextTable& table) {
  std::vector<std::size_t> widths(table.front().size());
  std::vector<bool> has_numbers(widths.size());
  for (const std::vector<std::string>& row : table) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
      has_numbers[column] = has_numbers[column] || (row[column] >= "0" && row[column] < ":");
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : table) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += fmt::format(fmt::runtime(has_numbers[column] ? "{:>{}}  " : "{:<{}}  "), row[column],
                          widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace gpuvet
