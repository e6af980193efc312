#include "conformance/gemm/test_case/gemm_test_case.h"

#include <cmath>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/problem_id.h"
#include "reference/integer_plan.h"

namespace gpuvet::conformance {
namespace {

constexpr std::string_view algorithm_marker = "_algorithm";

void require_valid(bool condition, const std::string& id, std::string_view reason) {
  if (!condition) {
    throw UsageError(fmt::format("bad case '{}': {}", id, reason));
  }
}

/// True if the matrices of the batch share some elements, without being the same matrix.
bool overlap_in_part(const MatrixView& view) {
  const auto [ld, stride, offset] = view.storage;
  const bool are_interleaved =
      stride >= view.inner_size() && (view.batch - 1) * stride + view.inner_size() <= ld;
  return view.batch > 1 && stride != 0 && stride < matrix_extent(view) && !are_interleaved;
}

/// Larger scalars could overflow the output. Integer inputs are scaled down to suit any scalars.
bool has_safe_scalars(const GemmProblem& problem) {
  const double largest = output_of(problem.dtype) == Number::f16 ? largest_f16_scalar : 0x1p30;
  return std::max({std::abs(problem.alpha), std::abs(problem.beta), std::abs(problem.scale_a),
                   std::abs(problem.scale_b),
                   is_fp8(problem.dtype) ? std::abs(problem.factor()) : 0}) <= largest;
}

bool can_share_inputs(const GemmProblem& problem, Values values) {
  const MatrixView a = problem.view_a();
  const MatrixView b = problem.view_b();
  // A row times itself has no random signs, which the longer and the scaled sums rely on.
  return values == Values::small_integers && a.storage == b.storage &&
         a.outer_size() == b.outer_size() && a.inner_size() == b.inner_size() &&
         (!has_narrow_sums(problem.dtype) || problem.shape.k <= 256) &&
         input_of(problem.dtype) == right_input_of(problem.dtype) &&
         plan_integers(problem, values).is_whole;
}

std::string_view incompatibility_of_group(const GemmProblem& problem, Values values,
                                          Placement placement) {
  if (values == Values::unread && problem.alpha != 0) {
    return "the 'unread' check needs alpha = 0; add _alpha0 to the problem";
  }
  if (placement == Placement::shared && !can_share_inputs(problem, values)) {
    return "the 'shared' placement needs the 'exact' check, A and B of the same size and type, "
           "whole scalars, no GELU or row-wise scales, and k <= 256 in FP8 and f16acc16";
  }
  if (problem.dtype == DType::int8 && !(are_integers(values) && sums_are_exact(problem))) {
    return "int8 needs integers as inputs, and sums that fit in int32";
  }
  if (problem.dtype == DType::int8_i8 && (!are_integers(values) || values == Values::patterned)) {
    return "int8i8 needs integers as inputs, and does not support the 'patterned' check";
  }
  if (values == Values::one_product && overlap_in_part(problem.view_b())) {
    return "in the 'probe' check, the matrices in B's batch must not overlap";
  }
  if (values == Values::cancelling &&
      (overlap_in_part(problem.view_a()) || overlap_in_part(problem.view_b()))) {
    return "in the 'cancelling' check, the matrices of a batch must not overlap";
  }
  if (!are_integers(values) && !has_safe_scalars(problem)) {
    return "with real inputs, a scalar may be at most 16 for an f16 output, and otherwise 2^30";
  }
  return "";
}

}  // namespace

std::string_view incompatibility(const GemmTestCase& test) {
  if (test.values == Values::patterned &&
      (test.problem.flops() == 0 || test.placement != Placement::aligned)) {
    return "the 'patterned' check does not support empty problems or placements";
  }
  if (test.algorithm != 1 && test.values != Values::patterned) {
    return "only the 'patterned' check can select an algorithm";
  }
  for (const GemmProblem& group : groups_of(test.problem)) {
    if (const std::string_view reason =
            incompatibility_of_group(group, test.values, test.placement);
        !reason.empty()) {
      return reason;
    }
  }
  return "";
}

std::int64_t matrix_extent(MatrixView view) {
  view.batch = 1;
  view.storage.offset = 0;
  return view.extent();
}

std::string id_of(const GemmTestCase& test) {
  std::string check(name_of(test.values));
  if (test.placement != Placement::aligned) {
    check += fmt::format("_{}", name_of(test.placement));
  }
  if (test.algorithm != 1) {
    check += fmt::format("{}{}", algorithm_marker, test.algorithm);
  }
  return fmt::format("{}.{}/{}", custom_suite, check, problem_id(test.problem));
}

std::optional<CustomId> split_custom_id(const std::string& id) {
  const auto slash = id.find('/');
  if (!id.starts_with(fmt::format("{}.", custom_suite)) || slash == std::string::npos ||
      id.find_first_of("*?:-") != std::string::npos) {
    return std::nullopt;
  }
  return CustomId{id.substr(0, slash).substr(custom_suite.size() + 1),
                  parse_problem(id.substr(slash + 1))};
}

std::optional<GemmTestCase> parse_test_case_id(const std::string& id) {
  const std::optional<CustomId> parts = split_custom_id(id);
  if (!parts || is_weight_type(parts->problem.dtype)) {
    return std::nullopt;
  }
  std::string check = parts->check;
  std::int64_t algorithm = 1;
  if (const auto marker = check.find(algorithm_marker); marker != std::string::npos) {
    constexpr std::int64_t max_algorithms = 256;
    algorithm = parse_integer(check.substr(marker + algorithm_marker.size())).value_or(0);
    require_valid(algorithm >= 1 && algorithm <= max_algorithms, id,
                  fmt::format("give an algorithm from 1 to {}", max_algorithms));
    check.erase(marker);
  }
  const auto gap = check.find('_');
  GemmTestCase test{parts->problem, parse_enum<Values>(check.substr(0, gap), "check"),
                    gap == std::string::npos
                        ? Placement::aligned
                        : parse_enum<Placement>(check.substr(gap + 1), "placement"),
                    static_cast<int>(algorithm)};
  // The built-in suites meet these limits by construction, but an id typed by a user may not.
  require_valid(incompatibility(test).empty(), id, incompatibility(test));
  if (id_of(test) != id) {
    throw UsageError(fmt::format("write the case '{}' as '{}'", id, id_of(test)));
  }
  return test;
}

}  // namespace gpuvet::conformance
