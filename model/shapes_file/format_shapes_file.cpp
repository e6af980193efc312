#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/text/csv.h"
#include "core/text/text.h"
#include "model/problem_id.h"
#include "model/shapes_file/cells.h"
#include "model/shapes_file/layer_cells.h"
#include "model/shapes_file/shapes_file.h"
#include "model/shapes_file/table.h"

namespace gpuvet {
namespace {

constexpr std::string_view written_columns =
    "name count part m n k batch dtype layout transa transb lda ldb ldc ldd stride_a stride_b "
    "stride_c stride_d alpha beta out_of_place bias activation scale_a scale_b rowwise_scales "
    "fast_accumulation device_scalars batch_api grouped_call alternate experts experts_used "
    "input_per_expert broadcast sequences placement f32_accumulation uncovered uncovered_flops";

/// Collects rows, and leaves out each column in which every row has the default.
class ShapesTable {
 public:
  void add_call(const WorkloadRow& row) {
    const std::vector<GemmProblem> groups = groups_of(parse_problem(row.problem));
    const std::string label = groups.size() > 1 ? fmt::to_string(++grouped_calls_) : "";
    for (const GemmProblem& group : groups) {
      start_row(row.name, row.count);
      put("part", format_name_cell(row.part));
      put("grouped_call", label);
      put_product(group);
      put_storage(group);
      put_features(group);
      for (const auto& [column, cell] : cells_of_layer_options(group.layer)) {
        put(column, cell);
      }
    }
  }

  void add_uncovered(const UncoveredCalls& calls) {
    start_row(calls.example, calls.count);
    put("uncovered", format_name_cell(calls.reason));
    put("uncovered_flops", format_number_cell(calls.flops));
  }

  std::string text() const {
    std::vector<std::string> columns = split(written_columns, ' ');
    std::erase_if(columns, [&](const std::string& column) { return !needed_.contains(column); });
    std::string text = join(columns, ",") + '\n';
    for (const ShapeCells& row : rows_) {
      std::vector<std::string> cells(columns.size());
      std::ranges::transform(columns, cells.begin(), [&](const std::string& column) {
        return cell_or(row, column.c_str());
      });
      text += join(cells, ",") + '\n';
    }
    return text;
  }

 private:
  void start_row(const std::string& name, std::int64_t count) {
    rows_.push_back({{"name", format_name_cell(name)}, {"count", format_number_cell(count)}});
  }

  void put(const std::string& column, std::string_view cell, std::string_view default_cell = "") {
    rows_.back()[column] = cell;
    if (cell != default_cell) {
      needed_.insert(column);
    }
  }

  void put_product(const GemmProblem& problem) {
    const auto letter = [](Transpose transpose) {
      return fmt::format("{}{}", transpose == upper_case(transpose) ? "" : "lower_",
                         name_of(transpose));
    };
    put("m", format_number_cell(problem.shape.m));
    put("n", format_number_cell(problem.shape.n));
    put("k", format_number_cell(problem.shape.k));
    put("batch", format_number_cell(problem.batch), "1");
    put("dtype", name_of(problem.dtype));
    put("layout", name_of(problem.layout), "col");
    put("transa", letter(problem.transpose_a), is_weight_type(problem.dtype) ? "" : "N");
    put("transb", letter(problem.transpose_b), "N");
    put("alpha", format_number_cell(problem.alpha), "1");
    put("beta", format_number_cell(problem.beta), "0");
  }

  /// A cell without padding stays empty, so that it is still right after a size is edited.
  void put_storage(const GemmProblem& problem) {
    const GemmProblem unpadded = with_storage(problem);
    const GemmProblem tight = with_tight_strides(problem);
    const auto put_operand = [&](const std::string& letter, const Storage& storage,
                                 const Storage& usual_ld, const Storage& usual_stride) {
      if (storage.ld != usual_ld.ld) {
        put("ld" + letter, format_number_cell(storage.ld));
      }
      if (storage.batch_stride != usual_stride.batch_stride) {
        put("stride_" + letter, format_number_cell(storage.batch_stride));
      }
    };
    put_operand("a", problem.a, unpadded.a, tight.a);
    put_operand("b", problem.b, unpadded.b, tight.b);
    put_operand("c", problem.c, unpadded.c, tight.c);
    if (problem.d) {
      put_operand("d", *problem.d, *unpadded.d, *tight.d);
    }
  }

  void put_features(const GemmProblem& problem) {
    for (const auto& [column, is_set] : {std::pair{"out_of_place", problem.d.has_value()},
                                         {"rowwise_scales", problem.rowwise_scales},
                                         {"fast_accumulation", problem.fast_accumulation},
                                         {"device_scalars", problem.device_scalars},
                                         {"alternate", problem.alternate}}) {
      put(column, is_set ? "yes" : "");
    }
    const auto [bias, activation] = problem.epilogue;
    put("bias", bias == Bias::none ? "" : bias == Bias::shared ? "yes" : "per_batch");
    put("activation", activation == Activation::none   ? ""
                      : activation == Activation::relu ? "relu"
                                                       : "gelu");
    if (is_fp8(problem.dtype)) {
      put("scale_a", format_number_cell(problem.scale_a), "1");
      put("scale_b", format_number_cell(problem.scale_b), "1");
    }
    if (problem.batched) {
      put("batch_api",
          problem.batch_api == BatchApi::strided   ? "strided"
          : problem.batch_api == BatchApi::grouped ? "grouped"
                                                   : "pointer_array",
          problem.batch > 1 ? "strided" : "");
    }
  }

  std::vector<ShapeCells> rows_;
  std::set<std::string> needed_{"name", "count", "m", "n", "k"};
  int grouped_calls_ = 0;
};

}  // namespace

std::string format_shapes_file(const UserWorkload& workload) {
  ShapesTable table;
  for (const WorkloadRow& row : workload.rows) {
    table.add_call(row);
  }
  for (const UncoveredCalls& calls : workload.uncovered) {
    table.add_uncovered(calls);
  }
  std::string text = table.text();
  if (!workload.uncovered.empty()) {
    text += "# gpuvet cannot make the uncovered calls. Delete their row to accept the gap.\n";
  }
  for (const std::string& note : workload.notes) {
    text += text_cell(fmt::format("{} {}", note_prefix, single_line(note))) + '\n';
  }
  return text;
}

}  // namespace gpuvet
