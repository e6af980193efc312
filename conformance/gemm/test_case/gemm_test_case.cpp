#include "conformance/gemm/test_case/gemm_test_case.h"

#include <cmath>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {
namespace {

constexpr std::string_view algorithm_marker = "_algorithm";

void require_valid(bool condition, const std::string& id, std::string_view reason) {
  if (!condition) {
    throw UsageError(fmt::format("bad case '{}': {}", id, reason));
  }
}

/// The built-in suites meet these limits by construction, but an id typed by a user may not.
void validate_parsed(const GemmTestCase& test, const std::string& id) {
  const GemmProblem& problem = test.problem;
  require_valid(incompatibility(test).empty(), id, incompatibility(test));
  require_valid(
      problem.dtype != DType::int8 || (are_integers(test.values) && sums_are_exact(problem)), id,
      "int8 needs integers as inputs, and sums that fit in int32");
  const std::int64_t stride_b = problem.b.batch_stride;
  require_valid(test.values != Values::one_product || problem.batch <= 1 || stride_b == 0 ||
                    stride_b >= with_tight_strides(problem).b.batch_stride,
                id, "in the 'probe' check, the matrices in B's batch must not overlap");
  // Larger scalars could overflow the output.
  const double largest_scalar = output_of(problem.dtype) == Number::f16 ? 16 : 0x1p30;
  require_valid(std::max({std::abs(problem.alpha), std::abs(problem.beta),
                          std::abs(problem.scale_a), std::abs(problem.scale_b)}) <= largest_scalar,
                id, fmt::format("a scalar may be at most {}", largest_scalar));
  if (id_of(test) != id) {
    throw UsageError(fmt::format("write the case '{}' as '{}'", id, id_of(test)));
  }
}

}  // namespace

std::string_view incompatibility(const GemmTestCase& test) {
  const GemmProblem& problem = test.problem;
  const MatrixView a = problem.view_a();
  const MatrixView b = problem.view_b();
  if (test.values == Values::unread && problem.alpha != 0) {
    return "the 'unread' check needs alpha = 0; add _alpha0 to the problem";
  }
  if (test.values == Values::patterned &&
      (problem.flops() == 0 || test.placement != Placement::aligned ||
       problem != with_tight_strides(problem))) {
    return "the 'patterned' check does not support empty problems, placements or batch strides";
  }
  if (test.algorithm != 1 && test.values != Values::patterned) {
    return "only the 'patterned' check can select an algorithm";
  }
  if (test.placement == Placement::shared &&
      (test.values != Values::small_integers || a.storage != b.storage ||
       a.outer_size() != b.outer_size() || a.inner_size() != b.inner_size() ||
       (is_fp8(problem.dtype) && problem.shape.k > 256) ||
       input_of(problem.dtype) != right_input_of(problem.dtype))) {
    return "the 'shared' placement needs the 'exact' check, A and B of the same size and type, and "
           "k <= 256 in FP8";
  }
  return "";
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

std::optional<GemmTestCase> parse_test_case_id(const std::string& id) {
  const auto slash = id.find('/');
  if (!id.starts_with(fmt::format("{}.", custom_suite)) || slash == std::string::npos ||
      id.find_first_of("*?:-") != std::string::npos) {
    return std::nullopt;
  }
  std::string check = id.substr(0, slash).substr(custom_suite.size() + 1);
  std::int64_t algorithm = 1;
  if (const auto marker = check.find(algorithm_marker); marker != std::string::npos) {
    constexpr std::int64_t max_algorithms = 256;
    algorithm = parse_integer(check.substr(marker + algorithm_marker.size())).value_or(0);
    require_valid(algorithm >= 1 && algorithm <= max_algorithms, id,
                  fmt::format("give an algorithm from 1 to {}", max_algorithms));
    check.erase(marker);
  }
  const auto gap = check.find('_');
  const GemmTestCase test{
      parse_problem(id.substr(slash + 1)), parse_enum<Values>(check.substr(0, gap), "check"),
      gap == std::string::npos ? Placement::aligned
                               : parse_enum<Placement>(check.substr(gap + 1), "placement"),
      static_cast<int>(algorithm)};
  validate_parsed(test, id);
  return test;
}

}  // namespace gpuvet::conformance
