#include "reference/projection.h"

#include <algorithm>
#include <cmath>

namespace gpuvet {
namespace {

using Residue = std::uint64_t;

/// One vector for each matrix of the batch, concatenated.
using Vectors = std::vector<Residue>;

struct Operand {
  MatrixView view;
  ArrayView elements;

  Operand transposed() const {
    return {{view.columns, view.rows, view.batch, !view.rows_adjacent, view.storage}, elements};
  }
};

/// A fraction, NaN or infinity becomes a value that no correct result has.
Residue residue_of(double value) {
  constexpr Residue no_integer = 0x5555'5555'5555'5555;
  const auto whole = std::abs(value) < 0x1p53 ? static_cast<std::int64_t>(value) : 0;
  return static_cast<double>(whole) == value ? static_cast<Residue>(whole) : no_integer;
}

Vectors times(const Operand& matrix, const Vectors& x) {
  const MatrixView& view = matrix.view;
  Vectors y(view.batch * view.rows);
  std::array<double, MatrixView::max_run_length> values;
  view.for_each_run([&](const MatrixView::Run& run) {
    matrix.elements.read(run.first, std::span(values).first(run.length));
    const Residue* const from = &x[run.batch_index * view.columns + run.column];
    Residue* const to = &y[run.batch_index * view.rows + run.row];
    if (view.rows_adjacent) {
      const Residue factor = *from;
      for (std::int64_t i = 0; i < run.length; ++i) {
        to[i] += residue_of(values[i]) * factor;
      }
    } else {
      Residue sum = 0;
      for (std::int64_t i = 0; i < run.length; ++i) {
        sum += residue_of(values[i]) * from[i];
      }
      *to += sum;
    }
  });
  return y;
}

struct Equation {
  Operand output, left, right, initial;
  Residue alpha, beta;
};

/// Adds to `batch_indices` and `rows`, and leaves both sorted and unique.
void find_inexact_rows(const Equation& equation, Random& random, Indices& batch_indices,
                       Indices& rows) {
  const MatrixView& view = equation.output.view;
  Vectors x(view.batch * view.columns);
  std::ranges::generate(x, [&] { return random() | 1; });
  Vectors difference = times(equation.output, x);
  const auto subtract = [&](Residue factor, const Vectors& terms) {
    std::ranges::transform(difference, terms, difference.begin(),
                           [&](Residue rest, Residue term) { return rest - factor * term; });
  };
  // A zero scalar means that its operand is not read, whatever it holds.
  if (equation.alpha != 0) {
    subtract(equation.alpha, times(equation.left, times(equation.right, x)));
  }
  if (equation.beta != 0) {
    subtract(equation.beta, times(equation.initial, x));
  }
  for (std::int64_t i = 0; i < std::ssize(difference); ++i) {
    if (difference[i] != 0) {
      batch_indices.push_back(i / view.rows);
      rows.push_back(i % view.rows);
    }
  }
  for (Indices* indices : {&batch_indices, &rows}) {
    std::ranges::sort(*indices);
    indices->erase(std::unique(indices->begin(), indices->end()), indices->end());
  }
}

}  // namespace

Selection find_inexact_rows_and_columns(const GemmProblem& problem, const GemmInputs& inputs,
                                        ArrayView output, std::uint64_t seed) {
  const Operand a{problem.view_a(), inputs.a.view()};
  const Operand b{problem.view_b(), inputs.b.view()};
  const Operand initial{problem.view_c(), inputs.c.view()};
  const Operand result{problem.view_c(), output};
  const Residue alpha = residue_of(problem.factor());
  const Residue beta = residue_of(problem.beta);

  Random random(seed);
  Selection inexact;
  find_inexact_rows({result, a, b, initial, alpha, beta}, random, inexact.batch_indices,
                    inexact.rows);
  if (!inexact.rows.empty()) {
    find_inexact_rows(
        {result.transposed(), b.transposed(), a.transposed(), initial.transposed(), alpha, beta},
        random, inexact.batch_indices, inexact.columns);
  }
  return inexact;
}

}  // namespace gpuvet
