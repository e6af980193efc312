#pragma once

#include <random>

#include "model/gemm_problem.h"
#include "reference/host_array.h"

namespace gpuvet {

/// The C++ standard fixes this engine's output but not that of its distributions, so use none.
using Random = std::mt19937_64;

/// The usual magnitude limit of integer inputs, except in int8.
inline constexpr int largest_usual_integer = 4;

/// Above this, a scalar could make an f16 output overflow, unless the inputs are scaled down.
inline constexpr double largest_f16_scalar = 16;

/// The kind of input data. names_of() gives the check names that appear in case ids.
enum class Values {
  /// Never 0, so every product counts. They go up to 4, or 128 for int8, and are smaller where a
  /// sum would otherwise round. Some problems have them times a power of two: see IntegerPlan.
  small_integers,
  /// Uniform in [-1, 1), using every bit of the type.
  reals,
  /// Reals of widely different exponents, with one non-zero element in each column of B. Each
  /// result is then a single product, so no accumulation error hides the bits that it lost.
  one_product,
  /// Small integers whose products are positive in the first half of each sum and negative in the
  /// second, so that a partial sum needs more bits than the result.
  cancelling,
  /// Small integers in C, and NaN in A and B, which alpha = 0 must leave unread.
  unread,
  /// Small integers, with some rows and columns of A and B all zero, as padding tokens make them.
  zero_lines,
  /// Small integers that repeat, generated and checked on the device. See PatternedGemm.
  patterned,
};

constexpr EnumNames<Values, 7> names_of(Values /*tag*/) {
  return {{{Values::small_integers, "exact"},
           {Values::reals, "bounded"},
           {Values::one_product, "probe"},
           {Values::cancelling, "cancelling"},
           {Values::unread, "unread"},
           {Values::zero_lines, "zeros"},
           {Values::patterned, "patterned"}}};
}

inline bool are_integers(Values values) {
  return values != Values::reals && values != Values::one_product;
}

/// The accumulator precision required of a library. For FP8, Hopper's matrix units keep 14.
inline int accumulator_bits(DType dtype) {
  return is_fp8(dtype) ? 13 : format_of(accumulator_of(dtype)).precision_bits;
}

/// True for FP8, and for f16 sums.
inline bool has_narrow_sums(DType dtype) {
  return accumulator_bits(dtype) < format_of(Number::f32).precision_bits;
}

/// No partial sum of integer inputs exceeds this many times the largest product.
double terms_in_largest_sum(const GemmProblem& problem, Values values);

/// True if multiplying by the FP8 scales cannot round.
bool has_exact_scales(const GemmProblem& problem);

/// True if small enough whole numbers keep every partial sum exact in the accumulator, before and
/// after it is scaled. That needs whole scalars.
bool sums_are_exact(const GemmProblem& problem, Values values = Values::small_integers);

/// The largest magnitude, a power of two, for which integer inputs give exact sums.
int largest_integer(const GemmProblem& problem, Values values);

/// The formats of A and B. See InputOptions for `unsigned_right`.
std::array<Number, 2> input_numbers(const GemmProblem& problem, bool unsigned_right);

/// Reals, or integers up to 4, with poison in all the padding.
HostArray random_matrix(Number number, const MatrixView& view, Values values, Random& random);

/// The operands of one group of a problem. Those that the problem lacks are empty.
struct GemmInputs {
  Values values;
  HostArray a;
  HostArray b;
  HostArray c;  // Its elements are poison when beta is 0, since then C must not be read.
  HostArray d{Number::f32, 0};  // Its elements are poison.
  HostArray bias{Number::f32, 0};
  HostArray scales_a{Number::f32, 0};
  HostArray scales_b{Number::f32, 0};
  bool inexact_sums = false;  // See InputOptions.
};

/// The output's buffer as it is before the call.
inline const HostArray& initial_output(const GemmProblem& problem, const GemmInputs& inputs) {
  return problem.d ? inputs.d : inputs.c;
}

/// The position of each operand in GemmInputs.
enum OperandIndex : std::size_t {
  operand_a,
  operand_b,
  operand_c,
  operand_d,
  operand_bias,
  operand_scales_a,
  operand_scales_b,
  operand_count,
};

struct InputOptions {
  /// Elements of padding after the end of each operand.
  std::array<std::int64_t, operand_count> margins{};
  /// For int8, makes B uint8, as MKL requires. In row-major layout this applies to A instead.
  bool unsigned_right = false;
  /// Changes no value, but checks of the output then use with_inexact_sums().
  bool inexact_sums = false;
};

/// The padding of the inputs is NaN. The padding of the output is finite, because scaling a NaN by
/// beta would leave its bits unchanged and hide the write.
GemmInputs random_inputs(const GemmProblem& problem, Values values, std::uint64_t seed,
                         const InputOptions& options = {});

}  // namespace gpuvet
