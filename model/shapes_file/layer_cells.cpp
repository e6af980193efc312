#include "model/shapes_file/layer_cells.h"

#include <fmt/format.h>

#include "model/gemm_problem.h"
#include "model/shapes_file/columns.h"

namespace gpuvet {
namespace {

constexpr auto layer_count_columns =
    std::to_array<std::pair<const char*, std::int64_t LayerOptions::*>>(
        {{"experts", &LayerOptions::experts},
         {"experts_used", &LayerOptions::experts_used},
         {"broadcast", &LayerOptions::broadcast},
         {"sequences", &LayerOptions::sequences}});

constexpr auto layer_flag_columns = std::to_array<std::pair<const char*, bool LayerOptions::*>>(
    {{"input_per_expert", &LayerOptions::input_per_expert},
     {"f32_accumulation", &LayerOptions::f32_accumulation}});

/// The same words as in an id.
constexpr EnumNames<WeightPlacement, 4> placement_cells{{{WeightPlacement::preferred, "preferred"},
                                                         {WeightPlacement::plain, "plain"},
                                                         {WeightPlacement::pinned_host, "pinned"},
                                                         {WeightPlacement::split, "split"}}};

WeightPlacement parse_placement_cell(const std::string& text) {
  for (const auto& [placement, name] : placement_cells) {
    if (normalize_word(text) == name) {
      return placement;
    }
  }
  throw UsageError(
      fmt::format("unknown placement '{}'; choose from: preferred, plain, pinned, split", text));
}

}  // namespace

LayerOptions layer_options_of_row(const ShapeCells& cells) {
  LayerOptions options;
  for (const auto& [column, member] : layer_count_columns) {
    const std::int64_t least = options.*member;  // Each default is also the minimum.
    options.*member = read_integer(cells, column, least, least, max_dimension);
  }
  if (options.experts > 1 && !cells.contains("experts_used")) {
    throw UsageError("experts_used is missing; give the number of experts that each token uses");
  }
  for (const auto& [column, member] : layer_flag_columns) {
    options.*member = read_yes_or_no(cells, column);
  }
  options.placement = parse_placement_cell(cell_or(cells, "placement", "preferred"));
  return options;
}

ShapeCells cells_of_layer_options(const LayerOptions& options) {
  const LayerOptions defaults;
  ShapeCells cells;
  for (const auto& [column, member] : layer_count_columns) {
    if (options.*member != defaults.*member) {
      cells[column] = format_number_cell(options.*member);
    }
  }
  if (options.experts > 0) {
    cells["experts_used"] = format_number_cell(options.experts_used);
  }
  for (const auto& [column, member] : layer_flag_columns) {
    if (options.*member) {
      cells[column] = "yes";
    }
  }
  for (const auto& [placement, name] : placement_cells) {
    if (placement == options.placement && placement != defaults.placement) {
      cells["placement"] = name;
    }
  }
  return cells;
}

}  // namespace gpuvet
