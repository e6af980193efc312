// One product of each type, in the form that every library with that type takes.

#include "conformance/gemm/trial_suite.h"

namespace gpuvet::conformance {
namespace {

using types = ForEachType;

TEST_P(types, aligned) {
  expect_trials({{aligned_problem(GetParam().dtype)}});
}

GPUVET_FOR_EACH_TYPE(types);

}  // namespace
}  // namespace gpuvet::conformance
