// GEMMs of the sizes in language models, generated and checked on the device.

#include "conformance/gemm/fixtures.h"
#include "conformance/gemm/test_case/model_problems.h"
#include "conformance/gemm/test_case/patterned.h"

namespace gpuvet::conformance {
namespace {

ModelProblems problems_for(DType dtype) {
  const DeviceStack& tested = *session.device_stack;
  return {dtype, tested.device.kind != DeviceKind::cpu && !tested.stack.simulated};
}

void run_patterned_problems(const std::vector<GemmProblem>& problems) {
  std::vector<GemmTestCase> tests;
  tests.reserve(problems.size());
  for (const GemmProblem& problem : problems) {
    tests.push_back({problem, Values::patterned});
  }
  run_tests(tests);
}

using models = TypeFixture;

TEST_P(models, decode) {
  run_patterned_problems(problems_for(GetParam().dtype).decode());
}

TEST_P(models, prefill) {
  run_patterned_problems(problems_for(GetParam().dtype).prefill());
}

TEST_P(models, long_k) {
  run_patterned_problems(problems_for(GetParam().dtype).long_k());
}

TEST_P(models, long_vectors) {
  run_patterned_problems(problems_for(GetParam().dtype).long_vectors());
}

GPUVET_FOR_EACH_TYPE(models);

using algorithms = TypeFixture;

// An autotuner may pick any of the suggested algorithms, so each must be right.
TEST_P(algorithms, first_eight) {
  std::vector<GemmTestCase> tests;
  for (const GemmProblem& problem : problems_for(GetParam().dtype).for_each_algorithm()) {
    int count = 1;
    try {
      count =
          count_algorithms(gemm_context(), shared_operands(), problem, ModelProblems::algorithms);
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): run_tests() reports it
    } catch (const VendorError& error) {
      report_error(error, problem);
    }
    for (int rank = 1; rank <= std::max(count, 1); ++rank) {
      tests.push_back({problem, Values::patterned, Placement::aligned, rank});
    }
  }
  run_tests(tests);
}

GPUVET_FOR_EACH_TYPE(algorithms);

}  // namespace
}  // namespace gpuvet::conformance
