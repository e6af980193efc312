#include "reference/expectation.h"

#include <algorithm>
#include <numeric>

#include <Eigen/Core>

#include "reference/error_bound.h"
#include "reference/wide_type.h"

namespace gpuvet {
namespace {

Indices all_of(std::int64_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Eigen::MatrixXd gather(const HostArray& array, const MatrixView& view, std::int64_t member,
                       const Indices& rows, const Indices& columns) {
  Eigen::MatrixXd matrix(rows.size(), columns.size());
  if (matrix.size() > 0 && matrix.rows() == view.rows && matrix.cols() == view.columns) {
    // The whole of it, which is quicker a line at a time.
    matrix.resize(view.line_length(), view.lines());
    for (Eigen::Index line = 0; line < matrix.cols(); ++line) {
      array.view().read(view.index(member, 0, 0) + line * view.storage.ld,
                        std::span(&matrix(0, line), matrix.rows()));
    }
    return view.rows_adjacent ? matrix : Eigen::MatrixXd(matrix.transpose());
  }
  for (Eigen::Index column = 0; column < matrix.cols(); ++column) {
    for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
      matrix(row, column) = array[view.index(member, rows[row], columns[column])];
    }
  }
  return matrix;
}

template <class Real>
Eigen::MatrixX<Real> product(const Eigen::MatrixX<Real>& a, const Eigen::MatrixX<Real>& b) {
  Eigen::MatrixX<Real> result(a.rows(), b.cols());
  result.noalias() = a * b;
  return result;
}

template <class Real>
std::vector<Expectation> expect_in(const GemmProblem& problem, const GemmInputs& inputs,
                                   const Selection& selection, const ErrorBound& bound) {
  const double alpha = problem.factor();
  const double beta = round_scalar(problem.dtype, problem.beta);
  // A zero scalar means that its operand is not read, whatever it holds.
  const Indices depth = all_of(alpha == 0 ? 0 : problem.shape.k);
  const MatrixView view_c = problem.view_c();

  std::vector<Expectation> expectations;
  expectations.reserve(selection.members.size() * selection.rows.size() * selection.columns.size());
  for (const std::int64_t member : selection.members) {
    const Eigen::MatrixXd a = gather(inputs.a, problem.view_a(), member, selection.rows, depth);
    const Eigen::MatrixXd b = gather(inputs.b, problem.view_b(), member, depth, selection.columns);
    const Eigen::MatrixX<Real> sums = product<Real>(a.cast<Real>(), b.cast<Real>());
    const Eigen::MatrixXd magnitudes = bound.is_exact()
                                           ? Eigen::MatrixXd::Zero(a.rows(), b.cols()).eval()
                                           : product<double>(a.cwiseAbs(), b.cwiseAbs());
    for (Eigen::Index j = 0; j < sums.cols(); ++j) {
      for (Eigen::Index i = 0; i < sums.rows(); ++i) {
        const std::int64_t row = selection.rows[i];
        const std::int64_t column = selection.columns[j];
        const double c = beta == 0 ? 0 : inputs.c[view_c.index(member, row, column)];
        const Real value = alpha * sums(i, j) + Real{beta} * c;
        expectations.push_back({member, row, column, value,
                                bound(std::abs(alpha) * magnitudes(i, j) + std::abs(beta * c),
                                      std::abs(static_cast<double>(value)) + std::abs(beta * c))});
      }
    }
  }
  return expectations;
}

}  // namespace

std::vector<Expectation> expect(const GemmProblem& problem, const GemmInputs& inputs,
                                const Selection& selection) {
  const ErrorBound bound(problem, inputs.values);
  return problem.dtype == DType::f64 && !bound.is_exact()
             ? expect_in<Wide<double>>(problem, inputs, selection, bound)
             : expect_in<Wide<float>>(problem, inputs, selection, bound);
}

std::vector<Expectation> expect_all(const GemmProblem& problem, const GemmInputs& inputs) {
  return expect(problem, inputs,
                {all_of(problem.batch), all_of(problem.shape.m), all_of(problem.shape.n)});
}

}  // namespace gpuvet
