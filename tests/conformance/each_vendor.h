#pragma once

#include <fmt/format.h>

#include "tests/support/programs.h"

namespace gpuvet::test {

struct Vendor {
  const char* name;
  const char* target;
  const char* lt_target;
  int not_supported;  // The status with which its BLAS declines a problem.

  friend std::ostream& operator<<(std::ostream& out, const Vendor& vendor) {
    return out << vendor.name;
  }
};

/// Runs conformance on the vendor's simulated BLAS. `faults` are the entries of a scenario's list.
class EachVendor : public ProgramTest, public testing::WithParamInterface<Vendor> {
 protected:
  Output run_with(const std::string& faults, const std::string& command) const {
    return run_on(GetParam().name, fmt::format(R"("faults": [{}])", faults), command);
  }
  Output conform(const std::string& faults, const std::string& flags) const {
    fs::remove(path("r.json"));  // cases() must not read an earlier run's result.
    return run_with(faults, fmt::format("gpuvet conform --out r.json --target {} {}",
                                        GetParam().target, flags));
  }
  /// Runs the worker directly, as CTest does.
  Output worker(const std::string& faults, const std::string& flags) const {
    return run_with(faults, fmt::format("gpuvet-conformance --gtest_brief=1 --target {} {}",
                                        GetParam().target, flags));
  }
  std::vector<CaseResult> cases() const { return result_in("r.json").runs.at(0).cases; }

  /// A fault that affects every GEMM that matches the JSON fields in `when`.
  static std::string fault(const std::string& action, const std::string& when) {
    return fmt::format(R"({{"call": "gemm", "action": "{}", "when": {{{}}}}})", action, when);
  }
  static std::string refusal(const std::string& when) {
    return fmt::format(R"({{"call": "gemm", "action": "fail", "status": {}, "when": {{{}}}}})",
                       GetParam().not_supported, when);
  }
};

}  // namespace gpuvet::test

#define GPUVET_ON_EACH_VENDOR(suite)                                                   \
  INSTANTIATE_TEST_SUITE_P(, suite,                                                    \
                           testing::Values(Vendor{"nvidia", "cublas", "cublaslt", 15}, \
                                           Vendor{"amd", "rocblas", "hipblaslt", 2}),  \
                           testing::PrintToStringParamName())
