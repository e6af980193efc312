#include "reference/generated/generated_gemm.h"

#include <set>

#include <fmt/format.h>

#include "reference/epilogue.h"
#include "reference/error_bound.h"
#include "reference/generated/tolerances.h"

namespace gpuvet {
namespace {

/// Row-wise scales that keep sums exact, that need all their bits, and that do not enlarge a sum's
/// error.
constexpr std::array exact_row_scales{1.0, largest_rowwise_scale};
constexpr std::array rounding_row_scales{1.1, 1.3, 1.7, 1.9};
constexpr std::array normal_row_scales{0.55, 0.7, 0.85, 1.0};

Indices sample_of(std::int64_t count, Random& random) {
  constexpr int random_count = 8;
  constexpr std::int64_t largest_tile = 256;
  std::set<std::int64_t> indices{0, count - 1};
  for (std::int64_t tile = 4; tile <= largest_tile; tile *= 2) {
    indices.insert((count - 1) / tile * tile);
  }
  for (int i = 0; i < random_count; ++i) {
    indices.insert(static_cast<std::int64_t>(random() % count));
  }
  return {indices.begin(), indices.end()};
}

/// A problem with no epilogue and no row-wise scales, whose sums are as large as this one's.
GemmProblem with_largest_sums(const GemmProblem& problem) {
  GemmProblem largest = bare_product(problem);
  largest.alpha *= problem.rowwise_scales ? exact_row_scales.back() * exact_row_scales.back() : 1;
  largest.beta = largest_added(problem, 1);
  return largest;
}

bool integers_stay_exact(const GemmProblem& problem) {
  return sums_are_exact(bare_product(problem)) && sums_are_exact(with_largest_sums(problem));
}

bool suits_plain_integers(const GemmProblem& problem) {
  return integers_stay_exact(problem) && !has_lopsided_terms(problem);
}

/// `make` returns a generator, given a format, a seed and a unit.
GemmGenerators generators_of(const GemmProblem& problem, bool unsigned_right, Random& random,
                             std::span<const double> scales, const OperandUnits& units, auto make) {
  const auto [number_a, number_b] = input_numbers(problem, unsigned_right);
  GemmGenerators inputs{make(number_a, random(), units.a), make(number_b, random(), units.b)};
  if (problem.beta != 0) {
    inputs.c = make(output_of(problem.dtype), random(), units.c);
  }
  if (problem.epilogue.bias != Bias::none) {
    inputs.bias = make(output_of(problem.dtype), random(), units.bias);
  }
  if (problem.rowwise_scales) {
    inputs.scales_a = Generator::choice(Number::f32, scales, random());
    inputs.scales_b = Generator::choice(Number::f32, scales, random());
  }
  return inputs;
}

auto integers_up_to(int largest) {
  return [=](Number number, std::uint64_t seed, double unit) {
    return Generator::integers(number, largest, seed, unit);
  };
}

/// Makes the inputs repeat, and sets the answer. Returns the largest element before its activation.
double solve_periodic(PatternedGemm& gemm, const GemmProblem& problem, Random& random) {
  const Pattern pattern = make_periodic(gemm, problem, random);
  const auto distinct = [&](std::int64_t size, std::int64_t shift, std::int64_t period) {
    return first_indices(std::clamp<std::int64_t>(size + (problem.batch - 1) * shift, 0, period));
  };
  const Indices rows = distinct(problem.shape.m, pattern.row_shift, row_period);
  const Indices columns = distinct(problem.shape.n, pattern.column_shift, column_period);
  std::vector<double> answer(std::size_t{pattern.variants} * row_period * column_period);
  double largest = 0;
  for (std::int64_t variant = 0; variant < pattern.variants; ++variant) {
    const std::vector<double> values = before_activation(problem, gemm, variant, rows, columns);
    for (std::size_t i = 0; i < values.size(); ++i) {
      largest = std::max(largest, std::abs(values[i]));
      answer[i % rows.size() + (i / rows.size() + variant * column_period) * row_period] =
          static_cast<double>(activate(problem.epilogue.activation, values[i]));
    }
  }
  gemm.answer = Generator::periodic(output_of(problem.dtype), answer, pattern);
  return largest;
}

/// For an answer that is itself rounded to the output's format.
void allow_rounded_answer(PatternedGemm& gemm) {
  gemm.tolerance.relative += rounding_growth(1, format_of(gemm.answer.number).precision_bits);
}

/// `make` gives values with a variance of 1, whose sums may round.
PatternedGemm rounded_periodic_gemm(const GemmProblem& problem, std::uint64_t seed, auto make) {
  Random random(seed);
  PatternedGemm gemm{
      generators_of(problem, false, random, normal_row_scales, normal_units(problem), make)};
  gemm.tolerance = normal_tolerance(problem, solve_periodic(gemm, problem, random));
  allow_rounded_answer(gemm);
  return gemm;
}

}  // namespace

std::string why_uncheckable(const GemmProblem& problem) {
  if (problem.dtype == DType::int8_i8) {
    return "gpuvet cannot check an int8 output on the device";
  }
  if (!has_normal_scalars(problem)) {
    return fmt::format("alpha, beta or a scale is subnormal or too large for {}",
                       name_of(problem.dtype));
  }
  if (!integers_stay_exact(problem.dtype == DType::int8 ? problem : with_exact_scalars(problem))) {
    return fmt::format("at k = {}, rounding in {} could hide a wrong answer", problem.shape.k,
                       name_of(problem.dtype));
  }
  if (!(largest_normal_result(problem) <= largest_finite(output_of(problem.dtype)))) {
    return "with this alpha, beta and scale, the output could overflow";
  }
  if (hides_normal_product(problem)) {
    return "with this alpha, beta and scale, the product is too small to show in the output";
  }
  const std::string reason = why_not_periodic(problem);
  return reason.empty() ? "" : "the output cannot be checked, because " + reason;
}

GemmProblem with_exact_scalars(GemmProblem problem) {
  if (!suits_plain_integers(problem)) {
    for (const auto& [scalar, whole] : {std::pair{&problem.alpha, -1},
                                        {&problem.beta, 2},
                                        {&problem.scale_a, 2},
                                        {&problem.scale_b, 4}}) {
      *scalar = *scalar == 0 || *scalar == 1 ? *scalar : whole;
    }
  }
  return problem;
}

PatternedGemm patterned_gemm(const GemmProblem& problem, std::uint64_t seed, bool unsigned_right,
                             bool inexact_sums) {
  if (!suits_plain_integers(problem) || problem.epilogue.activation == Activation::gelu) {
    return scaled_signs_gemm(problem, seed, inexact_sums);
  }
  Random random(seed);
  const int largest = largest_integer(with_largest_sums(problem), Values::patterned);
  PatternedGemm gemm{generators_of(problem, unsigned_right, random, exact_row_scales, {},
                                   integers_up_to(largest))};
  const IntegerPlan plan{.largest = largest, .grid = 1};
  gemm.tolerance =
      exact_sum_tolerance(problem, inexact_sums ? with_inexact_sums(plan, problem) : plan,
                          largest_added(problem, largest), solve_periodic(gemm, problem, random));
  return gemm;
}

PatternedGemm scaled_signs_gemm(const GemmProblem& problem, std::uint64_t seed, bool inexact_sums) {
  const IntegerPlan plan = plan_signs(problem);
  if (!plan.is_conclusive) {  // The worst case is too wide, which leaves the statistical bound.
    return rounded_periodic_gemm(problem, seed, integers_up_to(1));
  }
  Random random(seed);
  const OperandUnits units{plan.unit_a, plan.unit_b, plan.unit_c, plan.unit_bias};
  PatternedGemm gemm{
      generators_of(problem, false, random, rounding_row_scales, units, integers_up_to(1))};
  gemm.tolerance =
      exact_sum_tolerance(problem, inexact_sums ? with_inexact_sums(plan, problem) : plan,
                          largest_added(problem, 1, units), solve_periodic(gemm, problem, random));
  if (plan.grid == 0 || problem.epilogue.activation == Activation::gelu) {
    allow_rounded_answer(gemm);
  }
  return gemm;
}

PatternedGemm periodic_normal_gemm(const GemmProblem& problem, std::uint64_t seed) {
  return rounded_periodic_gemm(problem, seed, Generator::normal);
}

RandomGemm random_gemm(const GemmProblem& problem, std::uint64_t seed, bool unsigned_right) {
  Random random(seed);
  const bool has_integers = problem.dtype == DType::int8;
  const auto tolerance_up_to = [&](double result) {
    return has_integers ? Tolerance{} : normal_tolerance(problem, result);
  };
  const auto make = [&](Number number, std::uint64_t key, double unit) {
    return has_integers
               ? Generator::integers(number, largest_integer(problem, Values::small_integers), key)
               : Generator::normal(number, key, unit);
  };
  RandomGemm gemm{generators_of(problem, unsigned_right, random, normal_row_scales,
                                normal_units(problem), make),
                  tolerance_up_to(largest_normal_result(problem))};
  if (problem.view_d().extent() == 0) {
    return gemm;
  }
  const Indices rows = sample_of(problem.shape.m, random);
  const Indices columns = sample_of(problem.shape.n, random);
  for (const std::int64_t batch_index : std::set<std::int64_t>{0, problem.batch - 1}) {
    const std::vector<double> values = before_activation(problem, gemm, batch_index, rows, columns);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const long double value = activate(problem.epilogue.activation, values[i]);
      gemm.sample.push_back({batch_index, rows[i % rows.size()], columns[i / rows.size()], value,
                             tolerance_up_to(values[i]).at(static_cast<double>(value))});
    }
  }
  return gemm;
}

Defect check_sample(const RandomGemm& gemm, const MatrixView& view, Number number,
                    std::span<const double> values, char name) {
  for (std::size_t i = 0; i < gemm.sample.size(); ++i) {
    const auto& [batch_index, row, column, value, tolerance] = gemm.sample[i];
    if (!(std::abs(values[i] - value) <= tolerance)) {
      return describe_wrong_element(view, number, view.index(batch_index, row, column), values[i],
                                    static_cast<double>(value), {.absolute = tolerance}, name);
    }
  }
  return std::nullopt;
}

}  // namespace gpuvet
