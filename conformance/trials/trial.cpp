#include "conformance/trials/trial.h"

#include <cmath>

#include <fmt/format.h>

#include "core/problem_spelling.h"

namespace gpuvet::conformance {

std::string id_of(const Trial& trial) {
  const bool is_usual = trial.placement == Placement::aligned;
  return fmt::format("{}.{}{}{}/{}", custom_suite, name_of(trial.values), is_usual ? "" : "_",
                     is_usual ? "" : name_of(trial.placement), spell(trial.problem));
}

std::optional<Trial> parse_trial_id(const std::string& id) {
  const auto slash = id.find('/');
  if (!id.starts_with(fmt::format("{}.", custom_suite)) || slash == std::string::npos ||
      id.find_first_of("*?:-") != std::string::npos) {
    return std::nullopt;
  }
  const std::string check = id.substr(0, slash).substr(custom_suite.size() + 1);
  const auto gap = check.find('_');
  const Trial trial{
      parse_problem(id.substr(slash + 1)), parse_enum<Values>(check.substr(0, gap), "check"),
      gap == std::string::npos ? Placement::aligned
                               : parse_enum<Placement>(check.substr(gap + 1), "placement")};
  const GemmProblem& problem = trial.problem;
  if (trial.values == Values::unread && problem.alpha != 0) {
    throw UsageError(fmt::format("bad case '{}': that check needs alpha0", id));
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
