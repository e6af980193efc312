#pragma once

// Fixtures for the suites that have one case for each data type.

#include "conformance/gemm/run_tests.h"
#include "conformance/gemm/test_case/test_case_list.h"
#include "conformance/harness/refusal_tracker.h"

namespace gpuvet::conformance {

struct TypeCase : Named {
  DType dtype;
};

inline bool is_standard(DType dtype) {
  return std::ranges::count(standard_types, dtype) > 0;
}

inline bool is_extra(DType dtype) {
  return !is_standard(dtype) && !is_weight_type(dtype);
}

/// A case for each type that `is_wanted` accepts.
inline std::vector<TypeCase> type_cases(bool (*is_wanted)(DType) = is_standard) {
  std::vector<TypeCase> cases;
  for (const auto& [dtype, name] : names_of(DType{})) {
    if (is_wanted(dtype)) {
      cases.push_back({{std::string(name)}, dtype});
    }
  }
  return cases;
}

/// Skips the case if the target lacks its type, or fails it if the type is required.
class TypeFixture : public testing::TestWithParam<TypeCase> {
 protected:
  void SetUp() override {
    label_case(GetParam().dtype);
    try {
      gemm_context().gemm().capabilities().require(GetParam().dtype);
    } catch (const Unsupported& refusal) {
      report_refusal(refusal);
    }
  }
};

/// A case adds its GEMMs to `list_`, and then calls run_list().
class ListFixture : public TypeFixture {
 protected:
  void run_list() { run_fitted_tests(list_.tests()); }

  TestCaseList list_{GetParam().dtype, case_seed(),
                     format_of(input_of(GetParam().dtype)).bytes == 1 &&
                         gemm_context().gemm().capabilities().needs_tn_in_8_bits};
};

}  // namespace gpuvet::conformance

#define GPUVET_FOR_TYPES(suite, is_wanted) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(type_cases(is_wanted)), case_name)
#define GPUVET_FOR_EACH_TYPE(suite) GPUVET_FOR_TYPES(suite, is_standard)
