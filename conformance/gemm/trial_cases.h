#pragma once

// Cases made of trials.

#include <vector>

#include "conformance/gemm/test_case/workbench.h"
#include "conformance/harness/harness.h"

namespace gpuvet::conformance {

/// On the subject's own stream.
Workbench new_workbench();

/// On the subject's own stream. The first call loads their kernels.
Operands& subject_operands();

/// Runs them in order, and fails the case at the first flaw that is neither waived nor advisory. If
/// the target can run none of them the case is skipped; if only some, the case says so.
void expect_trials(const std::vector<Trial>& trials);

/// Reports the flaw, with the trial shrunk if it also fails alone. If it does not, `circumstance`
/// is given as the condition, such as "from several threads".
void report_flaw(const Trial& trial, const Flaw& flaw, const std::string& circumstance);

/// The id of the trial that is running; empty if none is. For a process that is dying.
std::string take_trial_in_flight();

struct TypeCase : Named {
  DType dtype;
};

std::vector<TypeCase> type_cases();

/// A suite with a case for each type.
class ForEachType : public testing::TestWithParam<TypeCase> {
 protected:
  void SetUp() override;
};

}  // namespace gpuvet::conformance
