#include "model/shapes_file/row.h"

#include <cmath>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/shapes_file/columns.h"
#include "model/shapes_file/epilogue_cells.h"
#include "model/shapes_file/layer_cells.h"
#include "model/shapes_file/types.h"

namespace gpuvet {
namespace {

Transpose parse_transpose_cell(const std::string& text, const char* column) {
  const std::string word = normalize_word(text);
  if (text == "0" ||
      is_one_of(word,
                "n no false none notrans cblasnotrans cublasopn hipblasopn rocblasoperationnone")) {
    return Transpose::no;
  }
  if (text == "1" || is_one_of(word,
                               "t y yes true trans transpose transposed cblastrans cublasopt "
                               "hipblasopt rocblasoperationtranspose")) {
    return Transpose::yes;
  }
  if (is_one_of(word, "c cblasconjtrans cublasopc hipblasopc")) {
    return Transpose::conjugate;
  }
  if (is_one_of(word, "lowern lowert lowerc")) {
    return parse_enum<Transpose>(word.substr(word.size() - 1), column);
  }
  throw UsageError(fmt::format("unknown {} '{}'; choose from: N, T, C", column, text));
}

Layout parse_layout_cell(const std::string& text) {
  const std::string word = normalize_word(text);
  return is_one_of(word, "col column colmajor columnmajor cblascolmajor") ? Layout::column_major
         : is_one_of(word, "row rowmajor cblasrowmajor")                  ? Layout::row_major
                                                         : parse_enum<Layout>(text, "layout");
}

/// Reads the cells of one row.
class ShapeRow {
 public:
  explicit ShapeRow(const ShapeCells& cells) : cells_(cells) {}

  GemmProblem problem() const {
    const Layout layout = parse_layout_cell(cell("layout", "col"));
    const DType dtype = dtype_of_row(cells_, layout);
    const char* const usual = is_weight_type(dtype) ? "TN" : "NN";
    GemmProblem problem{
        dtype,   layout,           transpose("transa", 0, usual), transpose("transb", 1, usual),
        shape(), count("batch", 1)};
    problem.batch_api = batch_api();
    problem.batched =
        problem.batch > 1 || cells_.contains("batch_api") || cells_.contains("grouped_call");
    problem.alpha = scalar("alpha", 1, problem.dtype);
    problem.beta = scalar("beta", 0, problem.dtype);
    problem.scale_a = scalar("scale_a", 1, problem.dtype);
    problem.scale_b = scalar("scale_b", 1, problem.dtype);
    problem.epilogue = epilogue_of_row(cells_);
    problem.rowwise_scales = read_yes_or_no(cells_, "rowwise_scales");
    problem.fast_accumulation = read_yes_or_no(cells_, "fast_accumulation");
    problem.device_scalars = read_yes_or_no(cells_, "device_scalars");
    problem.alternate = read_yes_or_no(cells_, "alternate");
    problem.layer = layer_options_of_row(cells_);
    validate_sizes(problem);  // Otherwise the strides could overflow.
    problem = with_given_storage(problem);
    validate(problem);
    return problem;
  }

 private:
  std::string cell(const char* column, const std::string& fallback = "") const {
    return cell_or(cells_, column, fallback);
  }

  /// The column is required if `fallback` is 0.
  std::int64_t count(const char* column, std::int64_t fallback) const {
    if (!cells_.contains(column) && fallback == 0) {
      throw UsageError(fmt::format("{} is missing", column));
    }
    return read_integer(cells_, column, fallback, 1, max_dimension);
  }

  double scalar(const char* column, double fallback, DType dtype) const {
    const double value = read_scalar(cells_, column, fallback);
    const double passed = round_scalar(dtype, value);
    if (!std::isfinite(passed) || (dtype == DType::int8 && passed != value)) {
      throw UsageError(fmt::format("{} is {}, which a GEMM of type {} cannot take", column,
                                   cell(column), name_of(dtype)));
    }
    return value;
  }

  BatchApi batch_api() const {
    const bool has_groups = cells_.contains("grouped_call");
    const std::string word = normalize_word(cell("batch_api", has_groups ? "grouped" : "strided"));
    if (word == "grouped") {
      return BatchApi::grouped;
    }
    if (has_groups || !is_one_of(word, "strided pointerarray ptrarray")) {
      throw UsageError(fmt::format("batch_api is '{}', but must be {}", cell("batch_api"),
                                   has_groups ? "grouped in a row with a grouped_call"
                                              : "strided, pointer_array or grouped"));
    }
    return word == "strided" ? BatchApi::strided : BatchApi::pointer_array;
  }

  GemmProblem with_given_storage(GemmProblem problem) const {
    problem.d.emplace();
    problem = with_storage(problem);
    problem.a.ld = count("lda", problem.a.ld);
    problem.b.ld = count("ldb", problem.b.ld);
    problem.c.ld = read_integer(cells_, "ldc", problem.c.ld, 0, max_dimension);
    problem.d->ld = count("ldd", problem.d->ld);
    problem = with_tight_strides(problem);
    for (const auto& [column, storage] : {std::pair{"stride_a", &problem.a},
                                          {"stride_b", &problem.b},
                                          {"stride_c", &problem.c},
                                          {"stride_d", &*problem.d}}) {
      if (problem.batched || problem.layer.experts > 0) {
        storage->batch_stride = read_integer(cells_, column, storage->batch_stride, 0, INT64_MAX);
      }
    }
    const bool d_differs = (cells_.contains("ldd") && problem.d->ld != problem.c.ld) ||
                           (cells_.contains("stride_d") && problem.batched &&
                            problem.d->batch_stride != problem.c.batch_stride);
    if (!read_yes_or_no(cells_, "out_of_place", d_differs)) {
      if (d_differs) {
        throw UsageError("ldd or stride_d differs from C's, so out_of_place must be yes");
      }
      problem.d.reset();
    }
    return problem;
  }

  Shape shape() const {
    // Beside m, n and k, a shape without a digit is a label such as "square".
    const std::string text = cell("shape");
    const bool is_label =
        cells_.contains("m") && text.find_first_of("0123456789") == std::string::npos;
    const Shape given = text.empty() || is_label ? Shape{} : parse_shape(text);
    const Shape shape{count("m", given.m), count("n", given.n), count("k", given.k)};
    if (given != Shape{} && given != shape) {
      throw UsageError(fmt::format("shape is {}, but m, n and k give {}", text, to_string(shape)));
    }
    return shape;
  }

  /// Reads an operand's transpose from its own column, or from its letter in a pair such as "TN".
  Transpose transpose(const char* column, std::size_t letter, const char* usual_pair) const {
    const std::string pair = cell("transposes", usual_pair);
    if (!is_transpose_pair(pair)) {
      throw UsageError(fmt::format("unknown transposes '{}'; give two letters, such as TN", pair));
    }
    const std::string in_pair = pair.substr(letter, 1);
    const Transpose transpose = parse_transpose_cell(cell(column, in_pair), column);
    if (cells_.contains("transposes") && transpose != parse_transpose_cell(in_pair, column)) {
      throw UsageError(
          fmt::format("{} is {}, but the transposes are {}", column, cell(column), pair));
    }
    return transpose;
  }

  const ShapeCells& cells_;
};

}  // namespace

GemmProblem problem_of_row(const ShapeCells& cells) {
  return ShapeRow(cells).problem();
}

}  // namespace gpuvet
