#include "conformance/gemm/custom_suite.h"

#include <set>

#include <fmt/format.h>

#include "conformance/gemm/run_tests.h"
#include "conformance/gemm/test_case/workload_cases.h"
#include "conformance/harness/refusal_tracker.h"
#include "conformance/layer/run_layers.h"
#include "model/problem_id.h"
#include "reference/error_bound.h"

namespace gpuvet::conformance {
namespace {

bool suits_the_target(const GemmProblem& problem) {
  return is_weight_type(problem.dtype) == session.worker->target().runs_layers;
}

void run_custom(const LayerTestCase& test) {
  run_layers({test});
}

void run_custom(const GemmTestCase& test) {
  const GemmProblem& problem = test.problem;
  // Other types fall back on the patterned check.
  const bool is_too_large = problem.dtype == DType::int8_i8 && !suits_the_host(test);
  if (!is_too_large && is_conclusive(problem, test.values)) {
    return run_tests({test});
  }
  try {
    gemm_context().gemm().capabilities().require(problem);
    skip(SkipReason::not_run,
         is_too_large
             ? "an int8 output is checked on the host, and this one is too large"
             : fmt::format(
                   "with this k and these scalars, the limits of {} could hide a wrong answer",
                   name_of(problem.dtype)));
  } catch (const Unsupported& refusal) {
    report_refusal(refusal);
  }
}

/// `is_requested` is false for a variation, whose pass must not count as a check of the problem
/// that the user gave.
void register_custom(const auto& test, bool is_requested) {
  register_case(id_of(test), [=] {
    label_case(test.problem.dtype, is_requested ? problem_id(test.problem) : "");
    if (!suits_the_target(test.problem)) {
      return skip(SkipReason::not_applicable, why_unsuited(test.problem));
    }
    run_custom(test);
  });
}

}  // namespace

void add_custom_cases(const WorkerTask& task, const std::string& filter) {
  std::set<std::string> ids;
  const auto add = [&](const auto& test, bool is_requested) {
    if (ids.insert(id_of(test)).second) {
      register_custom(test, is_requested);
    }
  };
  if (const std::optional<GemmTestCase> test = parse_test_case_id(filter)) {
    add(*test, true);
  }
  if (const std::optional<LayerTestCase> test = parse_layer_case_id(filter)) {
    add(*test, true);
  }
  // Under a time limit, checking each row as written matters more than any variation.
  std::vector<GemmProblem> rows;
  for (const std::string& id : task.config.problems) {
    const GemmProblem& row = rows.emplace_back(parse_problem(id));
    if (is_weight_type(row.dtype)) {
      add(LayerTestCase{row}, true);
    } else {
      add(as_written(row), true);
    }
  }
  std::erase_if(rows, [](const GemmProblem& row) { return !suits_the_target(row); });
  for (const GemmProblem& row : rows) {
    if (is_weight_type(row.dtype)) {
      add(LayerTestCase{row, LayerValues::reals}, false);
      continue;
    }
    for (const GemmTestCase& test : variations_of(row)) {
      add(test, false);
    }
  }
}

}  // namespace gpuvet::conformance
