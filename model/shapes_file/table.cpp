#include "model/shapes_file/table.h"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/shapes_file/columns.h"
#include "model/shapes_file/table_text.h"
#include "model/shapes_file/types.h"

namespace gpuvet {
namespace {

using ColumnNames = std::vector<std::string>;

bool has_column(const ColumnNames& header, const char* column) {
  return std::ranges::any_of(header,
                             [&](const std::string& name) { return work_column(name) == column; });
}

bool names_three_sizes(const TableRow& row) {
  return has_column(row.cells, "m") && has_column(row.cells, "n") && has_column(row.cells, "k");
}

/// Whether it is meant as sizes, right or wrong, and is not a title.
bool is_bare_shape(const TableRow& row) {
  const std::string text = to_lower(join(row.cells, " "));
  return text.find_first_not_of("0123456789x .+-") == std::string::npos &&
         (row.cells.size() == 3 || text.find('x') != std::string::npos);
}

/// The table whose header is a comment, as NumPy writes it, or has "#" as its first column.
std::vector<TableRow> find_commented_table(const std::string& text) {
  std::vector<TableRow> rows = find_table(text, names_three_sizes);
  const auto first = std::ranges::find_if_not(rows, is_comment);
  if (first == rows.end()) {
    return {};
  }
  ColumnNames& header = rows.front().cells;
  if (header.front() == "#" && header.size() == first->cells.size() + 1) {
    header.erase(header.begin());
  }
  // A comment that only mentions m, n and k has another number of cells.
  return header.size() == first->cells.size() ? rows : std::vector<TableRow>{};
}

/// The rows from the header on, or none.
std::vector<TableRow> find_headed_table(const std::string& text) {
  // A title may hold the word "shape", so three named sizes go first.
  std::vector<TableRow> rows = find_table(
      text, [](const TableRow& row) { return !is_comment(row) && names_three_sizes(row); });
  if (rows.empty()) {
    rows = find_table(text, [](const TableRow& row) {
      return !is_comment(row) && has_column(row.cells, "shape");
    });
  }
  return rows.empty() ? find_commented_table(text) : rows;
}

/// Whether a line above the table may state sizes, a setting, or a header that was not understood.
bool may_state_work(const TableRow& title, const ColumnNames& header, std::size_t table_width) {
  constexpr std::size_t longest_word = 64;
  static const std::regex product(R"(\d+(x|\*|)"
                                  "\u00d7"
                                  R"()\d+($|x|\*|)"
                                  "\u00d7"
                                  R"()|^[mnk]x[mnk]x[mnk]$)");
  static const std::regex size(R"([(\[]?[mnk]?\d+(k|\.0+)?[)\]]?)");
  std::string text = to_lower(join(title.cells, " "));
  const bool has_assignment = text.find_first_of(":=") != std::string::npos;
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",;|\t=\"").find(c) != std::string_view::npos; },
      ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase_if(words,
                [](const std::string& word) { return word.empty() || word.size() > longest_word; });

  const bool has_types = has_column(header, "dtype") || has_column(header, "a_type");
  std::size_t sizes = 0;
  std::size_t columns = 0;
  for (const std::string& word : words) {
    sizes += std::regex_match(word, size) ? 1 : 0;
    const std::optional<std::string> column = work_column(word.substr(0, word.find(':')));
    columns += column ? 1 : 0;
    const bool is_setting = column && column != "shape" && (has_assignment || words.size() == 2);
    if (std::regex_search(word, product) || is_setting || (!has_types && is_type_name(word))) {
      return true;
    }
  }
  return sizes >= 3 || (sizes == 2 && words.size() <= 3) ||
         (header.empty() && (columns >= 2 || (table_width == 3 && words.size() == 3)));
}

/// `rows` start with the header, if there is one.
void check_titles(const std::string& text, const std::vector<TableRow>& rows,
                  const ColumnNames& header) {
  for (const TableRow& title : split_table(text, '\n')) {
    if ((rows.empty() || title.line < rows.front().line) && !is_comment(title) &&
        may_state_work(title, header, rows.empty() ? 0 : rows.front().cells.size())) {
      throw UsageError(fmt::format(
          "line {}: it is neither a header with m, n and k nor a row under one, but may state "
          "work. Start the table with a header such as m,n,k,dtype, or put # before this line "
          "if it is only a title",
          title.line));
    }
  }
}

std::optional<double> count_in(const std::string& cell) {
  try {
    return static_cast<double>(parse_cell_count(cell));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

/// A spreadsheet's total has nothing but sums in the columns that bear on the work.
bool is_total(const std::vector<TableRow>& rows, const TableRow& row, const ColumnNames& header) {
  if (plain_word(row.cells.front()) != "total") {
    return false;
  }
  for (std::size_t i = 1; i < row.cells.size(); ++i) {
    if (row.cells[i].empty() || (i < header.size() && !work_column(header[i]))) {
      continue;
    }
    double sum = 0;
    for (const TableRow* above = rows.data(); above != &row; ++above) {
      sum += i < above->cells.size() && !is_comment(*above) ? count_in(above->cells[i]).value_or(0)
                                                            : 0;
    }
    if (count_in(row.cells[i]) != sum) {
      return false;
    }
  }
  return true;
}

/// Under a descriptive first column, "#3" numbers a row and does not comment it out.
bool is_numbered(const TableRow& row, const ColumnNames& header) {
  const std::string& first = row.cells.front();
  return row.cells.size() == header.size() && !work_column(header.front()) && first.size() > 1 &&
         std::isdigit(static_cast<unsigned char>(first[1])) != 0;
}

ShapeEntry named_entry(const TableRow& row, const ColumnNames& header) {
  ShapeEntry entry{fmt::format("line {}", row.line)};
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (i >= header.size()) {
      if (!row.cells[i].empty()) {
        throw UsageError(entry.place + ": it has more cells than the header");
      }
      continue;
    }
    // pandas and R write the row's index in a first column with no name.
    const bool is_index =
        (header[i].empty() || header[i] == "Unnamed: 0") && i == 0 && parse_integer(row.cells[i]);
    if (!is_index) {
      entry.cells.emplace_back(header[i], row.cells[i]);
    }
  }
  return entry;
}

}  // namespace

ShapeEntry unnamed_entry(std::string place, const std::vector<std::string>& cells) {
  if (cells.size() == 3) {
    return {std::move(place), {{"m", cells[0]}, {"n", cells[1]}, {"k", cells[2]}}};
  }
  return {std::move(place), {{"shape", join(cells, " ")}}};
}

std::vector<ShapeEntry> entries_of_table(const std::string& text) {
  std::vector<TableRow> rows = find_headed_table(text);
  const ColumnNames header = rows.empty() ? ColumnNames{} : rows.front().cells;
  rows = rows.empty() ? find_table(text, is_bare_shape) : rows;
  check_titles(text, rows, header);

  std::vector<ShapeEntry> entries;
  for (const TableRow& row : rows) {
    const bool is_rule = join(row.cells, "").find_first_not_of("-:=+`") == std::string::npos;
    if (row.cells == header || is_rule || (is_comment(row) && !is_numbered(row, header)) ||
        is_total(rows, row, header)) {
      continue;
    }
    entries.push_back(header.empty() ? unnamed_entry(fmt::format("line {}", row.line), row.cells)
                                     : named_entry(row, header));
  }
  return entries;
}

}  // namespace gpuvet
