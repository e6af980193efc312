#include "model/shapes_file/row.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/shapes_file/columns.h"
#include "model/shapes_file/table_text.h"

namespace gpuvet {
namespace {

bool is_one_of(const std::string& word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

/// True for a word such as "NT".
bool is_transpose_pair(const std::string& word) {
  return word.size() == 2 && word.find_first_not_of("NTCntc") == std::string::npos;
}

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
    GemmProblem problem{dtype_of_row(cells_, layout), layout,  transpose("transa", 0),
                        transpose("transb", 1),       shape(), count("batch", 1)};
    problem.batched = problem.batch > 1;
    problem = with_storage(problem);
    problem.a.ld = count("lda", problem.a.ld);
    problem.b.ld = count("ldb", problem.b.ld);
    problem.c.ld = count("ldc", problem.c.ld);
    problem = with_tight_strides(problem);
    validate(problem);
    reject_unsupported_values(problem);
    return problem;
  }

 private:
  std::string cell(const char* column, const std::string& fallback = "") const {
    const auto found = cells_.find(column);
    return found == cells_.end() ? fallback : found->second;
  }

  /// The column is required if `fallback` is 0.
  std::int64_t count(const char* column, std::int64_t fallback) const {
    if (!cells_.contains(column) && fallback == 0) {
      throw UsageError(fmt::format("{} is missing", column));
    }
    const std::int64_t value = parse_cell_count(cell(column, std::to_string(fallback)));
    if (value < 1 || value > max_dimension) {
      throw UsageError(
          fmt::format("{} is {}, but must be from 1 to {}", column, value, max_dimension));
    }
    return value;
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
  Transpose transpose(const char* column, std::size_t letter) const {
    const std::string pair = cell("transposes", "NN");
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

  /// Rejects values that would be ignored: gpuvet chooses the scalars and strides, and runs no
  /// epilogue.
  void reject_unsupported_values(const GemmProblem& problem) const {
    const auto reject = [&](const char* column, auto expected) {
      throw UsageError(fmt::format(
          "{0} is '{1}', but a shapes file runs only {0} = {2}; remove the column to run the row "
          "that way",
          column, cell(column), expected));
    };
    for (const auto& [column, value] :
         {std::pair{"alpha", 1}, {"beta", 0}, {"scale_a", 1}, {"scale_b", 1}}) {
      const std::string text = cell(column, std::to_string(value));
      if (parse_number(text) != value && text != fmt::format("{},0", value) &&
          text != fmt::format("{},00", value)) {
        reject(column, value);
      }
    }
    for (const char* column : {"epilogue", "activation", "bias"}) {
      if (const std::string text = cell(column, "0");
          text != "0" && text != "-" &&
          !is_one_of(
              normalize_word(text),
              "none no false default identity cublasltepiloguedefault hipblasltepiloguedefault")) {
        reject(column, "none");
      }
    }
    if (count("ldd", problem.c.ld) != problem.c.ld) {
      reject("ldd", problem.c.ld);
    }
    for (const auto& [column, storage] : {std::pair{"stride_a", problem.a},
                                          {"stride_b", problem.b},
                                          {"stride_c", problem.c},
                                          {"stride_d", problem.c}}) {
      if (problem.batched && cells_.contains(column) &&
          parse_cell_count(cell(column)) != storage.batch_stride) {
        reject(column, storage.batch_stride);
      }
    }
  }

  const ShapeCells& cells_;
};

}  // namespace

void add_shape_cell(ShapeCells& cells, const std::string& name, const std::string& value) {
  if (value.empty()) {
    return;
  }
  std::optional<std::string> column = parameter_column(name);
  if (is_transpose_pair(value) &&
      (column == "layout" || is_one_of(normalize_word(name), "op operation"))) {
    column = "transposes";
  }
  if (column && !cells.emplace(*column, value).second) {
    throw UsageError(fmt::format("{} is given twice", *column));
  }
  if (!column && name.empty()) {
    throw UsageError(fmt::format("'{}' is in a column with no name; name the column", value));
  }
  if (!column && !is_descriptive_column(name)) {
    throw UsageError(fmt::format(
        "the column '{0}' is unknown, and might change the GEMM. If it only describes the row, "
        "rename it 'note {0}'. Otherwise remove it, or use one of: m, n, k, shape, batch, dtype, "
        "output_type, compute_type, layout, transa, transb, lda, ldb, ldc",
        name));
  }
}

GemmProblem problem_of_row(const ShapeCells& cells) {
  return ShapeRow(cells).problem();
}

}  // namespace gpuvet
