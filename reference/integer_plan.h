#pragma once

#include "reference/inputs.h"

namespace gpuvet {

/// Row-wise scales lie from 1 up to this.
inline constexpr double largest_rowwise_scale = 2;

/// How integer inputs are drawn for one group of a problem, and what a library may then round.
/// docs/reference/error-bounds.md gives the reasons.
///
/// Each operand holds small integers times its unit, which is a power of two. The units keep the
/// product, beta C and the bias of similar size whatever the scalars are, so that none hides
/// another. They also keep the results within the output's range, and within GELU's curve.
struct IntegerPlan {
  int largest = 1;  // In A, B and C. The bias always goes up to largest_usual_integer.
  double unit_a = 1;
  double unit_b = 1;
  double unit_c = 1;
  double unit_bias = 1;

  /// True if no partial sum of A B can round. Not set for an int8 output, which hides the sums.
  bool products_sum_exactly = false;
  /// If the scaling cannot round either: a power of two that divides every value up to the
  /// activation. Otherwise 0.
  double grid = 0;
  /// The most that the scaling can round by, if the products sum exactly.
  double scaling_error = 0;
  /// False if rounding, overflow or underflow could hide a wrong answer.
  bool is_conclusive = false;
  /// True if the operands, the scalars and the exact results are all whole numbers.
  bool is_whole = false;
};

/// `inexact_sums` applies with_inexact_sums(). Precondition: are_integers(values).
IntegerPlan plan_integers(const GemmProblem& problem, Values values, bool inexact_sums = false);

/// The same inputs, on a device that adds f16 and bf16 products as RDNA 3 does. Its error, which is
/// at most a quarter of the smallest product, joins the scaling error. Other types keep their plan.
IntegerPlan with_inexact_sums(IntegerPlan plan, const GemmProblem& problem);

/// The plan for integers that are all 1 or -1. Precondition: the type is not int8.
IntegerPlan plan_signs(const GemmProblem& problem);

/// True if, on plain integers, one term is so large that a 16-bit output could round another away.
bool has_lopsided_terms(const GemmProblem& problem);

/// The power of two below `wanted`, or else the nearest at which small integers times it are normal
/// numbers of the format.
double unit_in(Number number, double wanted);

}  // namespace gpuvet
