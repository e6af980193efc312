#include "reference/layer/exact_source.h"

#include <map>
#include <set>
#include <utility>

#include "core/rounding.h"
#include "reference/layer/exact_weights.h"

namespace gpuvet {
namespace {

/// An 8-bit activation's f16 scale is 2^-14 too small, and a block's sum may be truncated to f16.
/// Together these move an output by less than this many steps, and any fault by at least one.
/// Floating-point weights need it too, since RDNA 3's matrix units round sums of small integers.
constexpr double tolerance_in_steps = 0.4;

/// Random, except that the first slice holds the end of k, where kernels most often go wrong.
std::vector<int> order_positions(std::int64_t k, std::uint64_t seed) {
  constexpr std::int64_t tail = 4;
  std::vector<int> order = Draws(seed, "slices").permutation(k);
  for (std::int64_t i = 0; i < std::min(tail, k); ++i) {
    std::iter_swap(order.begin() + i, std::ranges::find(order, k - 1 - i));
  }
  return order;
}

/// Spreads the columns that share a matrix of weights evenly over the slices.
std::vector<std::int64_t> spread_columns(const LayerPattern& pattern) {
  const GemmProblem& problem = pattern.problem();
  const std::int64_t slices = divide_up(problem.shape.k, slice_elements);
  const std::int64_t sharing =
      std::min(pattern.distinct_columns(), problem.view_b().columns * problem.layer.broadcast);
  std::vector<std::int64_t> first_slices(pattern.distinct_columns());
  for (std::int64_t column = 0; column < std::ssize(first_slices); ++column) {
    first_slices[column] = column * divide_up(slices, sharing) % slices;
  }
  return first_slices;
}

}  // namespace

// With these units and those of the columns, a step is from 2^-6 to 2^4. No scale or sum is then
// subnormal or too large in f16.
ExactSource::ExactSource(const LayerPattern& pattern, std::uint64_t seed)
    : seed_(seed),
      order_(order_positions(pattern.problem().shape.k, seed)),
      first_slices_(spread_columns(pattern)) {
  for (std::int64_t row = 0; row < pattern.distinct_rows(); ++row) {
    Draws draws(seed, "exact row", row);
    row_units_.push_back(std::ldexp(1.0F, draws.between(-4, 2)));
    pack_exact_row(pattern.problem().dtype, order_, row_units_.back(), draws, rows_);
  }
}

int ExactSource::rounds(const LayerPattern& pattern) {
  const std::vector<std::int64_t> first_slices = spread_columns(pattern);
  std::map<std::int64_t, std::set<std::int64_t>> starts_of_matrix;
  for (std::int64_t column = 0; column < pattern.output_columns(); ++column) {
    const LayerPattern::Source source = pattern.source_of(column);
    starts_of_matrix[source.matrix].insert(first_slices[source.column]);
  }
  std::int64_t widest_gap = 1;
  for (const auto& [matrix, starts] : starts_of_matrix) {
    std::int64_t previous = *starts.rbegin() - divide_up(pattern.problem().shape.k, slice_elements);
    for (const std::int64_t start : starts) {
      widest_gap = std::max(widest_gap, start - std::exchange(previous, start));
    }
  }
  return static_cast<int>(widest_gap);
}

std::vector<float> ExactSource::columns(int round) const {
  const std::int64_t k = std::ssize(order_);
  const std::int64_t count = std::ssize(first_slices_);
  std::vector<float> columns(count * k);
  for (std::int64_t column = 0; column < count; ++column) {
    Draws draws(seed_, "exact column", round * count + column);
    const float unit = std::ldexp(1.0F, draws.between(-2, 2));
    const std::int64_t first =
        (first_slices_[column] + round) % divide_up(k, slice_elements) * slice_elements;
    for (std::int64_t i = first; i < std::min(first + slice_elements, k); ++i) {
      columns[column * k + order_[i]] = unit * static_cast<float>(draws.sign());
    }
  }
  return columns;
}

std::vector<double> ExactSource::tolerances(std::span<const float> column,
                                            std::span<const ProductSums> /*sums*/) const {
  const float column_unit = std::abs(*std::ranges::find_if(column, [](float x) { return x != 0; }));
  std::vector<double> tolerances;
  tolerances.reserve(row_units_.size());
  for (const float row_unit : row_units_) {
    tolerances.push_back(tolerance_in_steps * row_unit * column_unit);
  }
  return tolerances;
}

}  // namespace gpuvet
