#pragma once

#include "conformance/gemm/test_case/trial_list.h"
#include "conformance/gemm/trial_cases.h"

namespace gpuvet::conformance {

/// A case adds trials to `list_`, and then expects them.
class TrialSuite : public ForEachType {
 protected:
  void expect_listed() { expect_trials(list_.trials()); }

  TrialList list_{GetParam().dtype, case_seed(),
                  format_of(input_of(GetParam().dtype)).bytes == 1 &&
                      engine().gemm().abilities().needs_tn_in_8_bits};
};

inline constexpr std::array all_styles{Style::plain, Style::scaled, Style::varied};

}  // namespace gpuvet::conformance

#define GPUVET_FOR_EACH_TYPE(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(type_cases()), case_name)
