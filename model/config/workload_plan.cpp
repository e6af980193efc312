#include "model/config/workload_plan.h"

#include <cmath>
#include <unordered_map>

#include <fmt/format.h>

#include "model/config/problem_variants.h"
#include "model/problem_id.h"

namespace gpuvet {
namespace {

/// A roofline with the round figures of a data-centre GPU, plus a launch. It only orders the rows.
double rough_seconds(const GemmProblem& problem) {
  constexpr double launch_seconds = 3e-6;
  constexpr double bytes_per_second = 2e12;
  if (is_weight_type(problem.dtype)) {
    const WeightFormat& format = weight_format_of(problem.dtype);
    const auto matrices =
        std::min(problem.view_a().batch, problem.batch * problem.view_d().columns);
    const double bytes = static_cast<double>(format.bytes_of(problem.shape.k)) *
                         static_cast<double>(problem.shape.m) * static_cast<double>(matrices);
    return launch_seconds + std::max(problem.flops() / 3e14, bytes / bytes_per_second);
  }
  const auto element_bytes = static_cast<double>(format_of(input_of(problem.dtype)).bytes);
  const double flops_per_second = is_f32_or_f64(problem.dtype) ? 5e13 : 1.2e15 / element_bytes;
  double elements = 0;
  for (const GemmProblem& group : groups_of(problem)) {
    for (const MatrixView& view : {group.view_a(), group.view_b(), group.view_d()}) {
      elements += static_cast<double>(view.rows * view.columns) * static_cast<double>(view.batch);
    }
  }
  return launch_seconds +
         std::max(problem.flops() / flops_per_second, elements * element_bytes / bytes_per_second);
}

void put_heaviest_first(RunConfig& config) {
  std::unordered_map<std::string, double> seconds_of_problem;
  std::unordered_map<std::string, double> seconds_of_shape;
  for (const WorkloadRow& row : config.workload.rows) {
    const GemmProblem problem = parse_problem(row.problem);
    const double seconds = static_cast<double>(row.count) * rough_seconds(problem);
    seconds_of_problem[row.problem] += seconds;
    seconds_of_shape[timed_problem_name(problem)] += seconds;
  }
  const auto sort = [](std::vector<std::string>& names, const auto& seconds) {
    std::ranges::stable_sort(names, std::greater{}, [&](const std::string& name) {
      const auto found = seconds.find(name);
      return found != seconds.end() ? found->second : HUGE_VAL;  // A --shape stays in front.
    });
  };
  sort(config.problems, seconds_of_problem);
  sort(config.shapes, seconds_of_shape);
}

bool names_each_variation(const RunConfig& config) {
  return !config.all_layouts && std::ranges::all_of(config.dtypes_as_typed, [](const auto& typed) {
    return parse_dtypes(typed).size() == 1;
  });
}

/// Only `all` may leave out a type that a problem cannot take.
void require_named_types(const RunConfig& config, const GemmChoice& choice) {
  for (const std::string& typed : config.dtypes_as_typed) {
    for (const DType dtype : typed == "all" ? std::vector<DType>() : parse_dtypes(typed)) {
      variants_of(choice.problems, variations_of({dtype}, choice.arrangements));
    }
  }
}

/// A named layout that a named weight type never has would otherwise be left out unnoticed.
void require_layouts_of_weights(const RunConfig& config, const GemmChoice& choice) {
  for (const auto& [dtype, arrangement] : variations_of(choice.dtypes, choice.arrangements)) {
    if (config.all_layouts || !dtype || !arrangement || !is_weight_type(*dtype)) {
      continue;
    }
    try {
      validate(with_storage({.dtype = *dtype,
                             .layout = arrangement->layout,
                             .transpose_a = arrangement->transpose_a,
                             .transpose_b = arrangement->transpose_b,
                             .shape = {1, 1, weight_format_of(*dtype).block_elements}}));
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("{} cannot have the layout {}: {}", name_of(*dtype),
                                   to_string(*arrangement), error.what()));
    }
  }
}

}  // namespace

void plan_workload(RunConfig& config) {
  if (config.time_limit_seconds ||
      std::ranges::any_of(config.workload.rows, [](const auto& row) { return row.count > 1; })) {
    put_heaviest_first(config);
  }
  if (config.dtypes.empty() && config.layouts.empty()) {
    return;
  }
  const GemmChoice choice = config.gemm_choice();
  const std::vector<Variation> variations = variations_of(choice.dtypes, choice.arrangements);
  require_layouts_of_weights(config, choice);
  variants_of(choice.problems, variations);  // Throws here, rather than in every worker.
  require_named_types(config, choice);
  if (names_each_variation(config)) {
    std::vector<GemmProblem> checked;
    std::ranges::transform(config.problems, std::back_inserter(checked), parse_problem);
    config.problems.clear();
    std::ranges::transform(variants_of(checked, variations), std::back_inserter(config.problems),
                           problem_id);
  }
}

}  // namespace gpuvet
