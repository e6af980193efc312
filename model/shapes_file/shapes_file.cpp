#include "model/shapes_file/shapes_file.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "model/shapes_file/columns.h"
#include "model/shapes_file/row.h"
#include "model/shapes_file/table.h"

namespace gpuvet {
namespace {

std::string cell_of_json(const Json& value) {
  return value.is_string() ? std::string(trim(value.get<std::string>()))
         : value.is_null() ? ""
                           : to_line(value);
}

std::vector<std::string> cells_of_json(const Json& list) {
  std::vector<std::string> cells;
  std::ranges::transform(list, std::back_inserter(cells), cell_of_json);
  return cells;
}

ShapeEntry entry_of_json(const Json& item, std::size_t number) {
  ShapeEntry entry{fmt::format("entry {}", number)};
  if (!item.is_object()) {
    return unnamed_entry(entry.location, cells_of_json(item));
  }
  for (const auto& field : item.items()) {
    const bool lists_sizes = field.value().is_array() && parameter_column(field.key()) == "shape";
    entry.cells.emplace_back(field.key(), lists_sizes ? join(cells_of_json(field.value()), "x")
                                                      : cell_of_json(field.value()));
  }
  return entry;
}

/// Returns the entries. The fields beside "shapes" apply to every entry, and go into `defaults`.
std::vector<ShapeEntry> entries_of_json(const std::string& text, ShapeCells& defaults) {
  Json list = parse_json(text, {.reject_duplicate_fields = true});
  if (list.contains("shapes")) {
    for (const auto& field : list.items()) {
      if (field.key() != "shapes") {
        add_shape_cell(defaults, field.key(), cell_of_json(field.value()));
      }
    }
    list = Json(list["shapes"]);
  }
  std::vector<ShapeEntry> entries;
  for (const Json& item : list.is_array() ? list : Json::array({list})) {
    entries.push_back(entry_of_json(item, entries.size() + 1));
  }
  return entries;
}

GemmProblem problem_of_entry(const ShapeEntry& entry, const ShapeCells& defaults) {
  ShapeCells cells;
  for (const auto& [name, value] : entry.cells) {
    add_shape_cell(cells, name, value);
  }
  cells.insert(defaults.begin(), defaults.end());
  return problem_of_row(cells);
}

}  // namespace

std::vector<GemmProblem> parse_shapes_file(std::string_view bytes) {
  const std::string text = decode_text(bytes);
  const bool is_json = trim(text).starts_with('[') || trim(text).starts_with('{');
  ShapeCells defaults;
  const std::vector<ShapeEntry> entries =
      is_json ? entries_of_json(text, defaults) : entries_of_table(text);
  if (entries.empty()) {
    throw UsageError("it has no shape; give columns m, n and k, or lines such as 512x256x1024");
  }
  if (entries.size() > max_user_shapes) {
    throw UsageError(fmt::format("it has more shapes than the limit of {}", max_user_shapes));
  }
  std::vector<GemmProblem> problems;
  for (const ShapeEntry& entry : entries) {
    try {
      append_new(problems, problem_of_entry(entry, defaults));
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("{}: {}", entry.location, error.what()));
    }
  }
  return problems;
}

std::vector<GemmProblem> read_shapes_file(const fs::path& path) {
  constexpr std::size_t max_bytes = 1 << 20;
  return parse_file(path, max_bytes, parse_shapes_file);
}

}  // namespace gpuvet
