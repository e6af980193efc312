#include "reference/layer/expected_layer.h"

#include <cstring>
#include <limits>
#include <stdexcept>

#include <fmt/format.h>

namespace gpuvet {
namespace {

std::string describe_place(const GemmProblem& problem, const LayerPattern::Source& source,
                           std::int64_t row) {
  return fmt::format("row {}, token {}{}", row, source.token,
                     problem.layer.experts > 0 ? fmt::format(", expert {}", source.matrix)
                     : problem.batch > 1 ? fmt::format(", batch member {}", source.batch_index)
                                         : "");
}

}  // namespace

struct ExpectedLayer::Errors {
  std::int64_t wrong = 0;
  double worst = 0;
  double squared_errors = 0;
  double squared_values = 0;

  static Errors of(std::span<const float> output, const Element* expected) {
    Errors errors;
    for (const float got : output) {
      const double error = std::isnan(got) ? std::numeric_limits<double>::infinity()
                                           : std::abs(got - expected->value);
      errors.add({expected->admits(got) ? 0 : 1, error * expected->inverse_magnitudes,
                  error * error, expected->value * expected->value});
      ++expected;
    }
    return errors;
  }

  void add(const Errors& other) {
    wrong += other.wrong;
    worst = std::max(worst, other.worst);
    squared_errors += other.squared_errors;
    squared_values += other.squared_values;
  }
};

ExpectedLayer::ExpectedLayer(const LayerPattern& pattern, const LayerSource& source,
                             std::span<const float> rows, std::span<const float> columns)
    : pattern_(pattern) {
  const std::size_t k = pattern.problem().shape.k;
  for (; !columns.empty(); columns = columns.subspan(k)) {
    const std::vector<ProductSums> sums = sum_products(rows, columns.first(k));
    const std::vector<double> tolerances = source.tolerances(columns.first(k), sums);
    for (std::size_t i = 0; i < 2 * sums.size(); ++i) {
      const std::size_t row = i % sums.size();
      const double magnitudes = sums[row].magnitudes;
      elements_.push_back({sums[row].value, tolerances[row], magnitudes > 0 ? 1 / magnitudes : 1});
    }
  }
}

const ExpectedLayer::Element* ExpectedLayer::period_of(const LayerPattern::Source& source) const {
  return &elements_[2 * pattern_.distinct_rows() * source.column + source.first_row];
}

ExpectedLayer::Errors ExpectedLayer::compare_column(std::int64_t column,
                                                    std::span<const float> got) const {
  const Element* expected = period_of(pattern_.source_of(column));
  const std::size_t period = std::min<std::size_t>(pattern_.distinct_rows(), got.size());
  const Errors of_first = Errors::of(got.first(period), expected);
  Errors errors = of_first;
  for (std::size_t start = period; start < got.size(); start += period) {
    const auto part = got.subspan(start, std::min(period, got.size() - start));
    // Most backends give equal rows equal bits, and comparing bits is several times faster.
    const bool repeats =
        part.size() == period &&
        std::memcmp(std::as_bytes(part).data(), std::as_bytes(got).data(), part.size_bytes()) == 0;
    errors.add(repeats ? of_first : Errors::of(part, expected));
  }
  return errors;
}

LayerCheck ExpectedLayer::check(std::span<const float> output) const {
  const std::int64_t m = pattern_.problem().shape.m;
  const std::int64_t columns = pattern_.output_columns();
  if (std::ssize(output) != m * columns) {
    throw std::invalid_argument(
        fmt::format("the layer's output has {} elements, not {}", m * columns, output.size()));
  }
  Errors errors;
  for (std::int64_t column = 0; column < columns; ++column) {
    errors.add(compare_column(column, output.subspan(column * m, m)));
  }
  return {errors.wrong > 0 ? Defect(describe(output, errors.wrong)) : std::nullopt, errors.worst,
          errors.squared_errors == 0 ? 0 : errors.squared_errors / errors.squared_values};
}

std::string ExpectedLayer::describe(std::span<const float> output, std::int64_t wrong) const {
  const GemmProblem& problem = pattern_.problem();
  const std::int64_t m = problem.shape.m;
  const bool has_experts = problem.layer.experts > 0;
  std::vector<bool> rows(m);
  std::vector<bool> tokens(problem.shape.n);
  std::vector<bool> matrices(has_experts ? problem.layer.experts : problem.batch);
  std::string text;
  int examples_left = 3;
  for (std::int64_t column = 0; column < pattern_.output_columns(); ++column) {
    const LayerPattern::Source source = pattern_.source_of(column);
    const Element* period = period_of(source);
    for (std::int64_t row = 0; row < m; ++row) {
      const Element& expected = period[row % pattern_.distinct_rows()];
      const float got = output[column * m + row];
      if (expected.admits(got)) {
        continue;
      }
      rows[row] = true;
      tokens[source.token] = true;
      matrices[has_experts ? source.matrix : source.batch_index] = true;
      if (examples_left > 0) {
        --examples_left;
        text += fmt::format("{}: {}\n", describe_place(problem, source, row),
                            describe_miss(Number::f32, expected.value, expected.tolerance, got));
      }
    }
  }
  text += fmt::format("{} of {} elements wrong, in {} and {}", wrong, output.size(),
                      describe_marked(rows, "row"), describe_marked(tokens, "token"));
  return matrices.size() > 1
             ? text + " of " + describe_marked(matrices, has_experts ? "expert" : "batch member")
             : text;
}

}  // namespace gpuvet
