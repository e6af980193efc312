#include "reference/projection.h"

#include <algorithm>
#include <cmath>

#include "reference/integer_plan.h"
#include "reference/output_formula.h"

namespace gpuvet {
namespace {

using Residue = std::uint64_t;

/// One vector for each matrix of the batch, concatenated.
using Vectors = std::vector<Residue>;

struct Operand {
  MatrixView view;
  ArrayView elements;
  double unit = 1;  // The elements are integers times this power of two.

  Operand transposed() const {
    return {
        {view.columns, view.rows, view.batch, !view.rows_adjacent, view.storage}, elements, unit};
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
  const double per_unit = 1 / matrix.unit;
  Vectors y(view.batch * view.rows);
  std::array<double, MatrixView::max_run_length> values;
  view.for_each_run([&](const MatrixView::Run& run) {
    matrix.elements.read(run.first, std::span(values).first(run.length));
    const Residue* const from = &x[run.batch_index * view.columns + run.column];
    Residue* const to = &y[run.batch_index * view.rows + run.row];
    if (view.rows_adjacent) {
      const Residue factor = *from;
      for (std::int64_t i = 0; i < run.length; ++i) {
        to[i] += residue_of(values[i] * per_unit) * factor;
      }
    } else {
      Residue sum = 0;
      for (std::int64_t i = 0; i < run.length; ++i) {
        sum += residue_of(values[i] * per_unit) * from[i];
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

Selection find_inexact_lines(const Equation& equation, std::uint64_t seed) {
  Random random(seed);
  Selection inexact;
  find_inexact_rows(equation, random, inexact.batch_indices, inexact.rows);
  if (!inexact.rows.empty()) {
    find_inexact_rows(
        {equation.output.transposed(), equation.right.transposed(), equation.left.transposed(),
         equation.initial.transposed(), equation.alpha, equation.beta},
        random, inexact.batch_indices, inexact.columns);
  }
  return inexact;
}

/// Undoes the scaling, beta C and the bias. Returns, in the layout `sums_view`, the integer sum of
/// products that each element of the output stands for. That is NaN if the element is not within
/// the tolerance for that sum.
HostArray recover_sums(const GemmProblem& problem, const GemmInputs& inputs, ArrayView output,
                       const IntegerPlan& plan, const MatrixView& sums_view) {
  const OutputFormula formula(problem, inputs);
  const double unit = plan.unit_a * plan.unit_b;
  // A sum of 1s and -1s has the parity of k, so it can be recovered from one bit fewer.
  const int spacing = plan.largest == 1 && inputs.values != Values::zero_lines ? 2 : 1;
  const auto parity = static_cast<double>(problem.shape.k % spacing);
  const MatrixView view = problem.view_d();
  HostArray sums(problem.dtype == DType::f64 ? Number::f64 : Number::f32, sums_view.extent());
  std::array<double, MatrixView::max_run_length> buffer;
  view.for_each_run([&](const MatrixView::Run& run) {
    const std::span values = std::span(buffer).first(run.length);
    output.read(run.first, values);
    for (std::int64_t i = 0; i < run.length; ++i) {
      const std::int64_t row = run.row + (view.rows_adjacent ? i : 0);
      const std::int64_t column = run.column + (view.rows_adjacent ? 0 : i);
      ElementTerms terms = formula.terms(run.batch_index, row, column, 0, 0);
      const long double step = formula.factor(row, column) * unit;
      const auto steps = static_cast<double>((values[i] - terms.sum()) / step);
      const double sum = parity + spacing * std::rint((steps - parity) / spacing);
      terms.product = step * sum;
      values[i] = std::abs(values[i] - terms.sum()) <= formula.bound()(terms) ? sum : NAN;
    }
    sums.write(sums_view.index(run.batch_index, run.row, run.column), values);
  });
  return sums;
}

}  // namespace

bool can_project(const GemmProblem& problem, Values values) {
  return are_integers(values) && problem.epilogue.activation == Activation::none &&
         plan_integers(problem, values).products_sum_exactly &&
         (problem.factor() != 0 || !recovers_sums(problem, values));
}

bool recovers_sums(const GemmProblem& problem, Values values, bool inexact_sums) {
  return problem.epilogue.bias != Bias::none ||
         !plan_integers(problem, values, inexact_sums).is_whole;
}

Selection find_inexact_rows_and_columns(const GemmProblem& problem, const GemmInputs& inputs,
                                        ArrayView output, std::uint64_t seed) {
  const IntegerPlan plan = plan_integers(problem, inputs.values);
  const Operand a{problem.view_a(), inputs.a.view(), plan.unit_a};
  const Operand b{problem.view_b(), inputs.b.view(), plan.unit_b};
  const Operand initial{problem.view_c(), inputs.c.view()};
  if (!recovers_sums(problem, inputs.values, inputs.inexact_sums)) {
    return find_inexact_lines({{problem.view_d(), output},
                               a,
                               b,
                               initial,
                               residue_of(problem.factor()),
                               residue_of(problem.beta)},
                              seed);
  }
  const MatrixView sums_view = with_storage(problem).view_d();
  const HostArray sums = recover_sums(problem, inputs, output, plan, sums_view);
  return find_inexact_lines({{sums_view, sums.view()}, a, b, initial, 1, 0}, seed);
}

}  // namespace gpuvet
