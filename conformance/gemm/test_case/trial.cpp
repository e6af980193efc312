#include "conformance/gemm/test_case/trial.h"

#include <cmath>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {

namespace {

constexpr std::string_view algorithm_word = "_algorithm";

}  // namespace

std::string_view objection_to(const Trial& trial) {
  const GemmProblem& problem = trial.problem;
  const MatrixView a = problem.view_a();
  const MatrixView b = problem.view_b();
  if (trial.values == Values::unread && problem.alpha != 0) {
    return "that check needs alpha0";
  }
  if (trial.values == Values::patterned &&
      (problem.flops() == 0 || trial.placement != Placement::aligned ||
       problem != with_tight_strides(problem))) {
    return "that check takes no empty problem, placement or batch stride";
  }
  if (trial.algorithm != 1 && trial.values != Values::patterned) {
    return "only the patterned check takes an algorithm";
  }
  if (trial.placement == Placement::shared &&
      (trial.values != Values::small_integers || a.storage != b.storage || a.lines() != b.lines() ||
       a.line_length() != b.line_length() || (is_fp8(problem.dtype) && problem.shape.k > 256) ||
       input_of(problem.dtype) != right_input_of(problem.dtype))) {
    return "shared memory needs the exact check, A and B of one size and type, and in FP8 a k up "
           "to 256";
  }
  return "";
}

std::string id_of(const Trial& trial) {
  std::string check(name_of(trial.values));
  if (trial.placement != Placement::aligned) {
    check += fmt::format("_{}", name_of(trial.placement));
  }
  if (trial.algorithm != 1) {
    check += fmt::format("{}{}", algorithm_word, trial.algorithm);
  }
  return fmt::format("{}.{}/{}", custom_suite, check, problem_id(trial.problem));
}

std::optional<Trial> parse_trial_id(const std::string& id) {
  const auto slash = id.find('/');
  if (!id.starts_with(fmt::format("{}.", custom_suite)) || slash == std::string::npos ||
      id.find_first_of("*?:-") != std::string::npos) {
    return std::nullopt;
  }
  std::string check = id.substr(0, slash).substr(custom_suite.size() + 1);
  std::int64_t algorithm = 1;
  if (const auto word = check.find(algorithm_word); word != std::string::npos) {
    constexpr std::int64_t most_algorithms = 256;
    algorithm = parse_integer(check.substr(word + algorithm_word.size())).value_or(0);
    if (algorithm < 1 || algorithm > most_algorithms) {
      throw UsageError(
          fmt::format("bad case '{}': give an algorithm from 1 to {}", id, most_algorithms));
    }
    check.erase(word);
  }
  const auto gap = check.find('_');
  const Trial trial{
      parse_problem(id.substr(slash + 1)), parse_enum<Values>(check.substr(0, gap), "check"),
      gap == std::string::npos ? Placement::aligned
                               : parse_enum<Placement>(check.substr(gap + 1), "placement"),
      static_cast<int>(algorithm)};
  const GemmProblem& problem = trial.problem;
  if (const std::string_view objection = objection_to(trial); !objection.empty()) {
    throw UsageError(fmt::format("bad case '{}': {}", id, objection));
  }
  if (problem.dtype == DType::int8 && !(are_integers(trial.values) && sums_are_exact(problem))) {
    throw UsageError(
        fmt::format("bad case '{}': int8 needs integers, and sums that fit int32", id));
  }
  const std::int64_t stride_b = problem.b.batch_stride;
  if (trial.values == Values::one_product && problem.batch > 1 && stride_b != 0 &&
      stride_b < with_tight_strides(problem).b.batch_stride) {
    throw UsageError(
        fmt::format("bad case '{}': in that check the members of B cannot overlap", id));
  }
  // So that no sum overflows, in f16 least of all.
  const double largest_scalar = output_of(problem.dtype) == Number::f16 ? 16 : 0x1p30;
  if (std::max({std::abs(problem.alpha), std::abs(problem.beta), std::abs(problem.scale_a),
                std::abs(problem.scale_b)}) > largest_scalar) {
    throw UsageError(fmt::format("bad case '{}': a scalar may be at most {}", id, largest_scalar));
  }
  if (id_of(trial) != id) {
    throw UsageError(fmt::format("write the case '{}' as '{}'", id, id_of(trial)));
  }
  return trial;
}

}  // namespace gpuvet::conformance
