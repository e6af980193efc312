#include "reference/output_check.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "core/text/text.h"
#include "reference/output_formula.h"
#include "reference/projection.h"

namespace gpuvet {
namespace {

/// Rechecks with Eigen each element that the projection flags, since a narrow output may have been
/// rounded correctly. Stops after the first tile with a wrong element.
Defect check_by_projection(const GemmProblem& problem, const GemmInputs& inputs, ArrayView output,
                           std::uint64_t seed) {
  constexpr std::size_t tile = 64;
  const Selection inexact = find_inexact_rows_and_columns(problem, inputs, output, seed);
  const auto tiles_of = [](const Indices& indices) {
    std::vector<Indices> tiles;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      (i % tile == 0 ? tiles.emplace_back() : tiles.back()).push_back(indices[i]);
    }
    return tiles;
  };
  WrongElements wrong(problem, output);
  const std::vector<Indices> row_tiles = tiles_of(inexact.rows);
  const std::vector<Indices> column_tiles = tiles_of(inexact.columns);
  for (const Indices& batch_indices : tiles_of(inexact.batch_indices)) {
    for (const Indices& columns : column_tiles) {
      for (const Indices& rows : row_tiles) {
        if (wrong.any()) {
          wrong.add_unlocated(inexact);
          return wrong.describe();
        }
        for (const Expectation& expected :
             expect(problem, inputs, {batch_indices, rows, columns})) {
          wrong.check(expected);
        }
      }
    }
  }
  return wrong.describe();
}

OutputCheckResult check_one_product(const GemmProblem& problem, const GemmInputs& inputs,
                                    ArrayView output) {
  const MatrixView a = problem.view_a();
  const MatrixView b = problem.view_b();
  const MatrixView c = problem.view_c();
  const OutputFormula formula(problem, inputs);
  WrongElements wrong(problem, output);
  double worst = 0;
  for (std::int64_t batch_index = 0; batch_index < c.batch; ++batch_index) {
    for (std::int64_t column = 0; column < c.columns; ++column) {
      std::int64_t step = 0;
      while (inputs.b[b.index(batch_index, step, column)] == 0) {
        ++step;
      }
      const long double factor = inputs.b[b.index(batch_index, step, column)];
      for (std::int64_t row = 0; row < c.rows; ++row) {
        const long double product = factor * inputs.a[a.index(batch_index, row, step)];
        const ElementTerms terms = formula.terms(batch_index, row, column, product,
                                                 static_cast<double>(std::abs(product)));
        const double magnitude =
            terms.magnitude + static_cast<double>(std::abs(terms.beta_c)) + std::abs(terms.bias);
        const double error = wrong.check(formula.expect(batch_index, row, column, terms));
        worst = std::isfinite(error) ? std::max(worst, error / magnitude) : 1;
      }
    }
  }
  const double all_bits = format_of(output.number).precision_bits;
  return {wrong.describe(), static_cast<int>(std::clamp(-std::log2(worst), 0.0, all_bits))};
}

}  // namespace

Defect check_elements(const GemmProblem& problem, const std::vector<Expectation>& expectations,
                      ArrayView output) {
  WrongElements wrong(problem, output);
  for (const Expectation& expected : expectations) {
    wrong.check(expected);
  }
  return wrong.describe();
}

OutputCheckResult check_output(const GemmProblem& problem, const GemmInputs& inputs,
                               ArrayView output, std::uint64_t seed) {
  constexpr double max_products_for_eigen = 16 * 16 * 16;
  const auto [m, n, k] = problem.shape;
  const double products = static_cast<double>(m * n) *
                          static_cast<double>(problem.batch * std::max<std::int64_t>(k, 1));
  if (products == 0) {
    return {};
  }
  if (inputs.values == Values::one_product && k > 0) {
    return check_one_product(problem, inputs, output);
  }
  if (products > max_products_for_eigen && can_project(problem, inputs.values)) {
    return {check_by_projection(problem, inputs, output, seed)};
  }
  return {check_elements(problem, expect_all(problem, inputs), output)};
}

double bytes_to_check(const GemmProblem& problem, Values values, bool inexact_sums) {
  const auto [m, n, k] = problem.shape;
  const auto batch = static_cast<double>(problem.batch);
  const auto lines = static_cast<double>(m + n);
  const double outputs = batch * static_cast<double>(m * n);
  const double vectors = 3 * sizeof(double) * batch * (lines + static_cast<double>(k));
  if (values == Values::one_product && k > 0) {
    return vectors;
  }
  if (can_project(problem, values)) {
    return vectors + (recovers_sums(problem, values, inexact_sums) ? sizeof(double) * outputs : 0);
  }
  return sizeof(Expectation) * (outputs + lines * static_cast<double>(k));
}

Defect check_padding(const GemmProblem& problem, ArrayView before, ArrayView output) {
  const MatrixView view = problem.view_d();
  const char name = output_name(problem);
  const auto width = static_cast<std::int64_t>(format_of(output.number).bytes);
  Defect defect;
  view.for_each_gap(std::ssize(output.bytes) / width, [&](std::int64_t first, std::int64_t count) {
    const auto was = before.bytes.subspan(first * width, count * width);
    const auto is = output.bytes.subspan(first * width, count * width);
    if (defect || std::memcmp(was.data(), is.data(), was.size()) == 0) {
      return;
    }
    const std::int64_t index = first + (std::ranges::mismatch(was, is).in1 - was.begin()) / width;
    const std::int64_t start = view.storage.offset;
    const std::int64_t end = std::max(view.extent(), start);
    const std::string place =
        index < start ? fmt::format("{} before {}", count_of(start - index, "element"), name)
        : index >= end
            ? fmt::format("{} past the end of {}", count_of(index - end + 1, "element"), name)
            : fmt::format("into the padding of {}, at offset {}", name, index - start);
    defect = fmt::format("a write {}, of the value {}", place,
                         format_value(output.number, output[index]));
  });
  return defect;
}

}  // namespace gpuvet
