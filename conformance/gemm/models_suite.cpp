#include "conformance/gemm/test_case/model_problems.h"
#include "conformance/gemm/test_case/patterned_trial.h"
#include "conformance/gemm/trial_suite.h"

namespace gpuvet::conformance {
namespace {

class ModelSuite : public ForEachType {
 protected:
  static ModelProblems problems() {
    return {GetParam().dtype, subject.device_stack->device.kind != DeviceKind::cpu &&
                                  !subject.device_stack->stack.simulated};
  }

  static void expect_problems(const std::vector<GemmProblem>& problems) {
    std::vector<Trial> trials;
    trials.reserve(problems.size());
    for (const GemmProblem& problem : problems) {
      trials.push_back({problem, Values::patterned});
    }
    expect_trials(trials);
  }
};

using models = ModelSuite;

TEST_P(models, decode) {
  expect_problems(problems().decode());
}

TEST_P(models, prefill) {
  expect_problems(problems().prefill());
}

TEST_P(models, long_k) {
  expect_problems(problems().long_k());
}

TEST_P(models, long_vectors) {
  expect_problems(problems().long_vectors());
}

GPUVET_FOR_EACH_TYPE(models);

using algorithms = ModelSuite;

// Autotuners pick among these, so a user may get any of them.
TEST_P(algorithms, first_eight) {
  std::vector<Trial> trials;
  for (const GemmProblem& problem : problems().for_each_algorithm()) {
    int count = 1;
    try {
      count = count_algorithms(engine(), subject_operands(), problem, ModelProblems::algorithms);
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): its trial reports it
    } catch (const VendorError& error) {
      const Flaw flaw = flaw_of(error);
      report({.message = flaw.text, .finding = flaw.finding, .cause = flaw.symptom}, problem);
    }
    for (int rank = 1; rank <= std::max(count, 1); ++rank) {
      trials.push_back({problem, Values::patterned, Placement::aligned, rank});
    }
  }
  expect_trials(trials);
}

GPUVET_FOR_EACH_TYPE(algorithms);

}  // namespace
}  // namespace gpuvet::conformance
