#include "reference/inputs.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/fp8.h"
#include "reference/integer_plan.h"

namespace gpuvet {
namespace {

double padding_of_output(Number number) {
  return number == Number::i8 ? 123 : 12345.5;
}

/// Draws eight integers from each random number, since generating inputs dominates many cases.
class IntegerSource {
 public:
  IntegerSource(int largest, Random& random) : random_(random) {
    for (int bits = 0; bits < 256; ++bits) {
      const int magnitude = (bits / 2 & (largest - 1)) + 1;
      values_[bits] = bits % 2 == 0 ? std::min(magnitude, INT8_MAX) : -magnitude;
    }
  }

  double operator()() {
    if (bytes_left_-- == 0) {
      bits_ = random_();
      bytes_left_ = sizeof bits_ - 1;
    }
    return values_[std::exchange(bits_, bits_ >> 8) & 0xff];
  }

 private:
  Random& random_;
  std::array<double, 256> values_{};
  std::uint64_t bits_ = 0;
  int bytes_left_ = 0;
};

/// Uniform in [-1, 1), but never subnormal, since a device may flush those.
double draw_real(Number number, Random& random) {
  const double value = static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63;
  return std::abs(value) < format_of(number).smallest_normal ? 0.5 : value;
}

/// Returns a magnitude from 1 to 2, with a random sign.
double draw_mantissa(Random& random) {
  const double value = draw_real(Number::f64, random);
  return value + std::copysign(1.0, value);
}

/// `value` gives each element from its row and column.
void fill_matrix(HostArray& matrix, const MatrixView& view, auto value) {
  std::array<double, MatrixView::max_run_length> values;
  view.for_each_run([&](const MatrixView::Run& run) {
    for (std::int64_t i = 0; i < run.length; ++i) {
      values[i] =
          view.rows_adjacent ? value(run.row + i, run.column) : value(run.row, run.column + i);
    }
    matrix.write(run.first, std::span(values).first(run.length));
  });
}

void fill_vector(HostArray& vector, std::int64_t length, auto value) {
  for (std::int64_t i = 0; i < length; ++i) {
    vector.set(i, value());
  }
}

/// Steps of the golden ratio never repeat, and keep each scale far from its neighbours.
void fill_scales(HostArray& scales, std::int64_t length, Random& random) {
  double exponent = std::abs(draw_real(Number::f64, random));
  fill_vector(scales, length, [&] {
    exponent = std::fmod(exponent + std::numbers::phi, 1.0);
    return std::pow(largest_rowwise_scale, exponent);
  });
}

/// Zeroes the first and last row and column, a run of each, and a few others.
void zero_rows_and_columns(HostArray& matrix, const MatrixView& view, Random& random) {
  const auto choose = [&](std::int64_t count) {
    std::vector<bool> chosen(count);
    for (std::int64_t i = 0; i < count && count > 2; ++i) {
      chosen[i] =
          i == 0 || i == count - 1 || (i >= count / 4 && i < count / 2) || random() % 8 == 0;
    }
    return chosen;
  };
  const std::vector<bool> rows = choose(view.rows);
  const std::vector<bool> columns = choose(view.columns);
  view.for_each_run([&](const MatrixView::Run& run) {
    for (std::int64_t i = 0; i < run.length; ++i) {
      if (view.rows_adjacent ? rows[run.row + i] || columns[run.column]
                             : rows[run.row] || columns[run.column + i]) {
        matrix.set(run.first + i, 0);
      }
    }
  });
}

void fill_integers(GemmInputs& inputs, const GemmProblem& problem, const InputOptions& options,
                   Random& random) {
  const IntegerPlan plan = plan_integers(problem, inputs.values);
  IntegerSource next(plan.largest, random);
  const auto positive = [&](auto...) { return std::min<double>(std::abs(next()), INT8_MAX); };
  // MKL may saturate a sum of two products at 16 bits, so only one factor at a time is large.
  const auto term_beside_unsigned = [&](const HostArray& matrix, std::int64_t step) {
    if (matrix.view().number == Number::u8) {
      return step % 2 == 0 ? 2 * positive() - 1 : positive();
    }
    const double value = next();
    return step % 2 == 0 ? std::copysign(std::ceil(std::abs(value) / 2), value) : value;
  };
  if (problem.beta != 0) {
    fill_matrix(inputs.c, problem.view_c(), [&](auto...) { return plan.unit_c * next(); });
  }
  // `term` gives an element of A or B from its position along k.
  const auto fill_a_and_b = [&](auto term) {
    fill_matrix(inputs.a, problem.view_a(),
                [&](auto, auto step) { return plan.unit_a * term(inputs.a, step); });
    fill_matrix(inputs.b, problem.view_b(),
                [&](auto step, auto) { return plan.unit_b * term(inputs.b, step); });
  };
  if (inputs.values == Values::cancelling) {
    // Only the left operand of the column-major form is sure to be signed.
    const HostArray& left = problem.layout == Layout::column_major ? inputs.a : inputs.b;
    fill_a_and_b([&](const HostArray& matrix, std::int64_t step) {
      return &matrix == &left && step >= problem.shape.k / 2 ? -positive() : positive();
    });
  } else if (inputs.values != Values::unread && options.unsigned_right) {
    fill_a_and_b(term_beside_unsigned);
  } else if (inputs.values != Values::unread) {
    fill_a_and_b([&](const auto&...) { return next(); });
  }
  if (problem.bias_elements() > 0) {
    IntegerSource next_bias(largest_usual_integer, random);
    fill_vector(inputs.bias, problem.bias_elements(), [&] { return plan.unit_bias * next_bias(); });
  }
}

/// Draws uniformly from the normal values of an FP8 format, up to `largest`.
double draw_fp8(Number number, double largest, Random& random) {
  for (;;) {
    const double value = decode_fp8(number, static_cast<std::byte>(random()));
    if (std::abs(value) <= largest && std::abs(value) >= format_of(number).smallest_normal) {
      return value;
    }
  }
}

void fill_one_product(GemmInputs& inputs, const GemmProblem& problem, Random& random) {
  // The scale underflows in the next narrower type, but is well within this type's range.
  const double scale =
      std::exp2(std::ilogb(format_of(input_of(problem.dtype)).smallest_normal) / 3);
  const bool has_few_values = is_fp8(problem.dtype);
  // An f16 output has room for the square of 16, times the largest scalar and row-wise scales.
  const double largest_fp8 =
      output_of(problem.dtype) == Number::f16 ? 16 : largest_finite(Number::e5m2);
  const auto draw = [&](const HostArray& matrix, double size) {
    return has_few_values ? draw_fp8(matrix.view().number, largest_fp8, random)
                          : draw_mantissa(random) * size;
  };
  fill_matrix(inputs.a, problem.view_a(), [&](auto...) { return draw(inputs.a, scale); });
  const std::uint64_t start = random() >> 32;
  const std::uint64_t step = random() >> 32 | 1;
  std::vector<std::int64_t> chosen_row(problem.shape.k > 0 ? problem.shape.n : 0);
  for (std::size_t column = 0; column < chosen_row.size(); ++column) {
    chosen_row[column] = static_cast<std::int64_t>((start + column * step) % problem.shape.k);
  }
  fill_matrix(inputs.b, problem.view_b(), [&](std::int64_t row, std::int64_t column) {
    return row == chosen_row[column] ? draw(inputs.b, 1 / scale) : 0;
  });
  if (problem.beta != 0) {
    fill_matrix(inputs.c, problem.view_c(), [&](auto...) { return draw_mantissa(random); });
  }
  fill_vector(inputs.bias, problem.bias_elements(), [&] { return draw_mantissa(random); });
}

void fill_reals(HostArray& matrix, const MatrixView& view, Random& random) {
  const Number number = matrix.view().number;
  fill_matrix(matrix, view, [&](auto...) { return draw_real(number, random); });
}

/// Allocates the problem's operands, and fills only the output's padding.
GemmInputs poisoned_inputs(const GemmProblem& problem, Values values, const InputOptions& options) {
  const auto matrix = [&](Number number, const MatrixView& view, OperandIndex operand) {
    return HostArray(number,
                     std::max(view.extent(), view.storage.offset) + options.margins[operand]);
  };
  const auto [number_a, number_b] = input_numbers(problem, options.unsigned_right);
  const Number number = output_of(problem.dtype);
  GemmInputs inputs{values, matrix(number_a, problem.view_a(), operand_a),
                    matrix(number_b, problem.view_b(), operand_b),
                    matrix(number, problem.view_c(), operand_c)};
  if (problem.d) {
    inputs.d = matrix(number, problem.view_d(), operand_d);
  }
  if (problem.epilogue.bias != Bias::none) {
    inputs.bias = {bias_of(problem.dtype), problem.bias_elements() + options.margins[operand_bias]};
  }
  if (problem.rowwise_scales) {
    inputs.scales_a = {Number::f32, problem.shape.m + options.margins[operand_scales_a]};
    inputs.scales_b = {Number::f32, problem.shape.n + options.margins[operand_scales_b]};
  }
  HostArray& output = problem.d ? inputs.d : inputs.c;
  const auto elements = static_cast<std::int64_t>(output.bytes().size() / format_of(number).bytes);
  problem.view_d().for_each_gap(elements, [&](std::int64_t first, std::int64_t count) {
    output.fill(first, count, padding_of_output(number));
  });
  return inputs;
}

}  // namespace

std::array<Number, 2> input_numbers(const GemmProblem& problem, bool unsigned_right) {
  const Number left = input_of(problem.dtype);
  const Number right = unsigned_right ? Number::u8 : right_input_of(problem.dtype);
  return problem.layout == Layout::column_major ? std::array{left, right} : std::array{right, left};
}

HostArray random_matrix(Number number, const MatrixView& view, Values values, Random& random) {
  HostArray matrix(number, view.extent());
  if (are_integers(values)) {
    IntegerSource next(largest_usual_integer, random);
    fill_matrix(matrix, view, [&](auto...) { return next(); });
  } else {
    fill_reals(matrix, view, random);
  }
  return matrix;
}

GemmInputs random_inputs(const GemmProblem& problem, Values values, std::uint64_t seed,
                         const InputOptions& options) {
  Random random(seed);
  GemmInputs inputs = poisoned_inputs(problem, values, options);
  inputs.inexact_sums = options.inexact_sums;
  if (are_integers(values)) {
    fill_integers(inputs, problem, options, random);
  } else if (values == Values::one_product) {
    fill_one_product(inputs, problem, random);
  } else {
    fill_reals(inputs.a, problem.view_a(), random);
    fill_reals(inputs.b, problem.view_b(), random);
    if (problem.beta != 0) {
      fill_reals(inputs.c, problem.view_c(), random);
    }
    fill_vector(inputs.bias, problem.bias_elements(),
                [&] { return draw_real(output_of(problem.dtype), random); });
  }
  if (problem.rowwise_scales) {
    fill_scales(inputs.scales_a, problem.shape.m, random);
    fill_scales(inputs.scales_b, problem.shape.n, random);
  }
  if (values == Values::zero_lines) {
    zero_rows_and_columns(inputs.a, problem.view_a(), random);
    zero_rows_and_columns(inputs.b, problem.view_b(), random);
  }
  return inputs;
}

}  // namespace gpuvet
