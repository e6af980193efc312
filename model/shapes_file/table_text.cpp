#include "model/shapes_file/table_text.h"

#include <algorithm>
#include <regex>
#include <utility>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text/text.h"

namespace gpuvet {

bool is_comment(const TableRow& row) {
  static const std::regex spreadsheet_error("#(N/A|[A-Z/0]+[!?])");
  constexpr std::size_t longest_error = 16;
  const std::string& cell = row.cells.front();
  return cell.starts_with('#') &&
         (cell.size() > longest_error || !std::regex_match(cell, spreadsheet_error));
}

std::vector<TableRow> split_table(std::string_view text, char separator) {
  const std::string separators = separator == ' ' ? " \t\r" : std::string(1, separator);
  std::vector<TableRow> rows;
  TableRow row{1};
  std::size_t line = 1;
  std::string cell;
  bool quoted = false;
  const auto end_cell = [&] {
    if (separator != ' ' || !cell.empty()) {
      row.cells.emplace_back(trim(std::exchange(cell, "")));
    }
  };
  const auto end_row = [&] {
    end_cell();
    if (!std::ranges::all_of(row.cells, &std::string::empty)) {
      rows.push_back(row);
    }
    row = {line};
  };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool ends_line = c == '\n' || (c == '\r' && !text.substr(i).starts_with("\r\n"));
    line += ends_line ? 1 : 0;
    if (quoted && text.substr(i).starts_with(R"("")")) {
      cell += text[i++];
    } else if (c == '"' && (quoted || trim(cell).empty())) {
      quoted = !quoted;
    } else if (!quoted && ends_line) {
      end_row();
    } else if (!quoted && separators.find(c) != std::string::npos) {
      end_cell();
    } else {
      cell += c;
    }
  }
  if (quoted) {  // It would swallow the rows that follow.
    throw UsageError(fmt::format("line {}: a quotation mark is never closed", row.line));
  }
  end_row();
  return rows;
}

std::vector<TableRow> find_table(std::string_view text,
                                 const std::function<bool(const TableRow&)>& is_start) {
  std::vector<TableRow> best;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    std::vector<TableRow> rows = split_table(text, separator);
    rows.erase(rows.begin(), std::ranges::find_if(rows, is_start));
    if (!rows.empty() && (best.empty() || rows.front().line < best.front().line)) {
      best = std::move(rows);
    }
  }
  return best;
}

std::int64_t parse_cell_count(const std::string& cell) {
  constexpr std::size_t longest = 30;
  static const std::regex plain(R"(\+?(\d+)([.,]00?)?)");
  static const std::regex grouped("[1-9]\\d{0,2}([,. '_]|\xa0|\u00a0|\u202f)\\d{3}(\\1\\d{3})*");
  static const std::regex scientific(R"(\d(\.\d+)?[eE]\+?\d\d?)");
  static const std::regex ambiguous(R"(\d+[,.]000)");
  std::string digits;
  std::smatch match;
  if (cell.size() <= longest && std::regex_match(cell, match, plain)) {
    digits = match[1];
  } else if (cell.size() <= longest && std::regex_match(cell, ambiguous)) {
    throw UsageError(fmt::format("'{}' has two readings; write it in digits alone", cell));
  } else if (cell.size() <= longest && std::regex_match(cell, grouped)) {
    std::ranges::copy_if(cell, std::back_inserter(digits),
                         [](unsigned char c) { return std::isdigit(c); });
  } else if (cell.size() <= longest && std::regex_match(cell, scientific)) {
    digits = fmt::format("{}", std::stod(cell));
  }
  if (const std::optional<std::int64_t> count = parse_integer(digits)) {
    return *count;
  }
  throw UsageError(fmt::format("'{}' is not a whole number", cell.substr(0, longest)));
}

}  // namespace gpuvet
