#include "conformance/layer/test_case/layer_test_case.h"

#include <fmt/format.h>

#include "conformance/gemm/test_case/simplifications.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {
namespace {

constexpr std::string_view repeated_marker = "_repeated";

}  // namespace

bool has_tight_storage(const GemmProblem& problem) {
  return problem_id(problem) == problem_id(with_storage(problem));
}

int rounds_of(const LayerTestCase& test) {
  // The second round puts new activations in tensors that a repeated call has already used.
  return test.values == LayerValues::exact
             ? std::max(exact_rounds(test.problem), test.is_repeated ? 2 : 1)
             : 1;
}

double cost_of_call(const GemmProblem& problem) {
  return cost_of(problem) + static_cast<double>(problem.view_a().extent());
}

std::string id_of(const LayerTestCase& test) {
  return fmt::format("{}.{}{}/{}", custom_suite, name_of(test.values),
                     test.is_repeated ? repeated_marker : "", problem_id(test.problem));
}

std::optional<LayerTestCase> parse_layer_case_id(const std::string& id) {
  const std::optional<CustomId> parts = split_custom_id(id);
  if (!parts || !is_weight_type(parts->problem.dtype)) {
    return std::nullopt;
  }
  std::string_view check = parts->check;
  const bool is_repeated = check.ends_with(repeated_marker);
  check.remove_suffix(is_repeated ? repeated_marker.size() : 0);
  LayerTestCase test{parts->problem, parse_enum<LayerValues>(check, "check of a layer"),
                     is_repeated};
  if (id_of(test) != id) {
    throw UsageError(fmt::format("write the case '{}' as '{}'", id, id_of(test)));
  }
  return test;
}

}  // namespace gpuvet::conformance
