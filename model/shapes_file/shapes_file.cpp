#include "model/shapes_file/shapes_file.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "model/shapes_file/columns.h"
#include "model/shapes_file/row.h"
#include "model/shapes_file/table.h"

namespace gpuvet {
namespace {

/// A parsed document keeps only the last of two fields with one name.
void refuse_repeated_fields(const std::string& text) {
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int /*depth*/, Json::parse_event_t event, const Json& value) {
    if (event == Json::parse_event_t::object_start) {
      open_objects.emplace_back();
    } else if (event == Json::parse_event_t::object_end) {
      open_objects.pop_back();
    } else if (event == Json::parse_event_t::key &&
               !open_objects.back().insert(value.get<std::string>()).second) {
      throw UsageError(fmt::format("{} is given twice in one object", to_line(value)));
    }
    return true;
  };
  std::ignore = Json::parse(text, watch);
}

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
    return unnamed_entry(entry.place, cells_of_json(item));
  }
  for (const auto& field : item.items()) {
    const bool lists_sizes = field.value().is_array() && work_column(field.key()) == "shape";
    entry.cells.emplace_back(field.key(), lists_sizes ? join(cells_of_json(field.value()), "x")
                                                      : cell_of_json(field.value()));
  }
  return entry;
}

/// The entries, and in `shared` the fields beside "shapes", which hold for all of them.
std::vector<ShapeEntry> entries_of_json(const std::string& text, ShapeCells& shared) {
  Json list = parse_json(text);
  refuse_repeated_fields(text);
  if (list.contains("shapes")) {
    for (const auto& field : list.items()) {
      if (field.key() != "shapes") {
        add_shape_cell(shared, field.key(), cell_of_json(field.value()));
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

GemmProblem problem_of_entry(const ShapeEntry& entry, const ShapeCells& shared) {
  ShapeCells cells;
  for (const auto& [name, value] : entry.cells) {
    add_shape_cell(cells, name, value);
  }
  cells.insert(shared.begin(), shared.end());
  return problem_of_row(cells);
}

}  // namespace

std::vector<GemmProblem> parse_shapes_file(std::string_view bytes) {
  const std::string text = decode_text(bytes);
  const bool is_json = trim(text).starts_with('[') || trim(text).starts_with('{');
  ShapeCells shared;
  const std::vector<ShapeEntry> entries =
      is_json ? entries_of_json(text, shared) : entries_of_table(text);
  if (entries.empty()) {
    throw UsageError("it has no shape; give columns m, n and k, or lines such as 512x256x1024");
  }
  if (entries.size() > max_user_shapes) {
    throw UsageError(fmt::format("it has more shapes than the limit of {}", max_user_shapes));
  }
  std::vector<GemmProblem> problems;
  for (const ShapeEntry& entry : entries) {
    try {
      append_new(problems, problem_of_entry(entry, shared));
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("{}: {}", entry.place, error.what()));
    }
  }
  return problems;
}

std::vector<GemmProblem> read_shapes_file(const fs::path& path) {
  constexpr std::size_t max_bytes = 1 << 20;
  const std::string bytes = read_file(path, max_bytes);
  try {
    return parse_shapes_file(bytes);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace gpuvet
