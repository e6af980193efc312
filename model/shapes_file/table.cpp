#include "model/shapes_file/table.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/shapes_file/columns.h"
#include "model/shapes_file/table_text.h"
#include "model/shapes_file/types.h"

namespace gpuvet {
namespace {

using ColumnNames = std::vector<std::string>;

bool has_column(const ColumnNames& header, const char* column) {
  return std::ranges::any_of(
      header, [&](const std::string& name) { return parameter_column(name) == column; });
}

bool has_size_columns(const TableRow& row) {
  return has_column(row.cells, "m") && has_column(row.cells, "n") && has_column(row.cells, "k");
}

/// True if the row is an attempt at a shape, valid or not, rather than a title.
bool is_bare_shape(const TableRow& row) {
  const std::string text = to_lower(join(row.cells, " "));
  return text.find_first_not_of("0123456789x .+-") == std::string::npos &&
         (row.cells.size() == 3 || text.find('x') != std::string::npos);
}

/// Finds a table whose header is a comment, as NumPy writes it, or whose first column is "#".
FoundTable find_commented_table(const std::string& text) {
  FoundTable table = find_table(text, has_size_columns);
  std::vector<TableRow>& rows = table.rows;
  const auto first = std::ranges::find_if_not(rows, is_comment);
  if (first == rows.end()) {
    return {};
  }
  ColumnNames& header = rows.front().cells;
  if (header.front() == "#" && header.size() == first->cells.size() + 1) {
    header.erase(header.begin());
  }
  // A comment that only mentions m, n and k has a different number of cells.
  return header.size() == first->cells.size() ? table : FoundTable{};
}

/// Returns the header and the rows below it, or no rows if there is no header.
FoundTable find_table_with_header(const std::string& text) {
  // A title may contain the word "shape", so look for m, n and k first.
  FoundTable table = find_table(
      text, [](const TableRow& row) { return !is_comment(row) && has_size_columns(row); });
  if (table.rows.empty()) {
    table = find_table(text, [](const TableRow& row) {
      return !is_comment(row) && has_column(row.cells, "shape");
    });
  }
  return table.rows.empty() ? find_commented_table(text) : table;
}

/// True if a line above the table may hold sizes, a setting, or a header that was not recognised.
bool looks_like_data(const TableRow& title, const ColumnNames& header, std::size_t table_width) {
  constexpr std::size_t max_word_length = 64;
  std::string text = to_lower(join(title.cells, " "));
  const bool has_assignment = text.find_first_of(":=") != std::string::npos;
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",;|\t=\"").find(c) != std::string_view::npos; },
      ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase_if(
      words, [](const std::string& word) { return word.empty() || word.size() > max_word_length; });

  const bool has_types = has_column(header, "dtype") || has_column(header, "a_type");
  const bool has_number = std::ranges::any_of(
      words, [](const std::string& word) { return parse_integer(word).has_value(); });
  std::size_t sizes = 0;
  std::size_t columns = 0;
  for (const std::string& word : words) {
    sizes += looks_like_size(word) ? 1 : 0;
    const std::optional<std::string> column = parameter_column(word.substr(0, word.find(':')));
    columns += column ? 1 : 0;
    // These are also common words, as in the title "Mixtral experts".
    const bool may_be_prose =
        column && !has_number && is_one_of(*column, "experts broadcast sequences placement");
    const bool is_setting =
        column && column != "shape" && !may_be_prose && (has_assignment || words.size() == 2);
    if (looks_like_shape(word) || is_setting || (!has_types && is_type_name(word))) {
      return true;
    }
  }
  return sizes >= 3 || (sizes == 2 && words.size() <= 3) ||
         (header.empty() && (columns >= 2 || (table_width == 3 && words.size() == 3)));
}

/// Rejects a line above the table that would be unsafe to ignore. `rows` includes any header.
void check_titles(const std::string& text, const std::vector<TableRow>& rows,
                  const ColumnNames& header) {
  for (const TableRow& title : split_table(text, '\n')) {
    if (!rows.empty() && title.line >= rows.front().line) {
      return;
    }
    if (!is_comment(title) &&
        looks_like_data(title, header, rows.empty() ? 0 : rows.front().cells.size())) {
      throw UsageError(fmt::format(
          "line {}: it is neither a header with m, n and k nor a row under one, but it looks like "
          "a shape or a setting. Start the table with a header such as m,n,k,dtype, or put # "
          "before this line "
          "if it is only a title",
          title.line));
    }
  }
}

std::optional<double> try_parse_count(const std::string& cell) {
  try {
    return static_cast<double>(parse_cell_count(cell));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

/// True for a spreadsheet's "Total" row, in which each size is empty or the sum of its column, and
/// every other GEMM parameter is empty or a number.
bool is_total(const std::vector<TableRow>& rows, const TableRow& row, const ColumnNames& header) {
  const std::string& first = row.cells.front();
  if (normalize_word(first) != "total" || without_text_mark(first) != first) {
    return false;
  }
  for (std::size_t i = 1; i < row.cells.size(); ++i) {
    if (row.cells[i].empty() || (i < header.size() && !parameter_column(header[i]))) {
      continue;
    }
    if (i < header.size() && !is_one_of(*parameter_column(header[i]), "m n k shape")) {
      if (row.cells[i].find_first_not_of("0123456789.,+-eE") != std::string::npos &&
          !has_digit_groups(row.cells[i])) {
        return false;
      }
      continue;
    }
    double sum = 0;
    for (const TableRow* above = rows.data(); above != &row; ++above) {
      sum += i < above->cells.size() && !is_comment(*above)
                 ? try_parse_count(above->cells[i]).value_or(0)
                 : 0;
    }
    if (try_parse_count(row.cells[i]) != sum) {
      return false;
    }
  }
  return true;
}

/// True if a row starts like "#3" in a descriptive column, which is a label and not a comment.
bool is_numbered(const TableRow& row, const ColumnNames& header) {
  const std::string& first = row.cells.front();
  return row.cells.size() == header.size() && !parameter_column(header.front()) &&
         first.size() > 1 && std::isdigit(static_cast<unsigned char>(first[1])) != 0;
}

ShapeEntry named_entry(const TableRow& row, const ColumnNames& header) {
  ShapeEntry entry{fmt::format("line {}", row.line)};
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (i >= header.size()) {
      if (!row.cells[i].empty()) {
        throw UsageError(entry.location + ": it has more cells than the header");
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

std::vector<std::string> notes_of_table(const std::string& text, char separator) {
  std::vector<std::string> notes;
  for (TableRow& row : split_table(text, separator)) {
    std::erase(row.cells, "");  // A spreadsheet pads every line to the table's width.
    const std::string line = join(row.cells, separator == ' ' ? " " : std::string{separator, ' '});
    if (line.starts_with(note_prefix)) {
      notes.push_back(single_line(line.substr(note_prefix.size())));
    }
  }
  std::erase(notes, "");
  return notes;
}

}  // namespace

ShapeEntry unnamed_entry(std::string location, const std::vector<std::string>& cells) {
  if (cells.size() == 3) {
    return {std::move(location), {{"m", cells[0]}, {"n", cells[1]}, {"k", cells[2]}}};
  }
  return {std::move(location), {{"shape", join(cells, " ")}}};
}

ShapeEntries entries_of_table(const std::string& text) {
  FoundTable table = find_table_with_header(text);
  const ColumnNames header = table.rows.empty() ? ColumnNames{} : table.rows.front().cells;
  table = table.rows.empty() ? find_table(text, is_bare_shape) : table;
  const std::vector<TableRow>& rows = table.rows;
  check_titles(text, rows, header);

  std::vector<ShapeEntry> entries;
  for (const TableRow& row : rows) {
    const bool is_divider = join(row.cells, "").find_first_not_of("-:=+`") == std::string::npos;
    if (row.cells == header || is_divider || (is_comment(row) && !is_numbered(row, header)) ||
        is_total(rows, row, header)) {
      continue;
    }
    entries.push_back(header.empty() ? unnamed_entry(fmt::format("line {}", row.line), row.cells)
                                     : named_entry(row, header));
  }
  return {entries, notes_of_table(text, table.separator)};
}

}  // namespace gpuvet
