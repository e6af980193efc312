#pragma once

#include <fmt/format.h>

#include "tests/support/programs.h"

namespace gpuvet::test {

struct SimulatedVendor {
  std::string name;
  std::string blas;
  std::string lt;
  int not_supported;  // The status by which its BLAS declines a problem.

  friend std::ostream& operator<<(std::ostream& out, const SimulatedVendor& vendor) {
    return out << vendor.name;
  }
};

inline const auto both_vendors =
    testing::Values(SimulatedVendor{"nvidia", "cublas", "cublaslt", 15},
                    SimulatedVendor{"amd", "rocblas", "hipblaslt", 2});

class OnEachVendor : public ProgramTest, public testing::WithParamInterface<SimulatedVendor> {
 protected:
  Output on(const std::string& fields, const std::string& command) const {
    return run_on(GetParam().name, fields, command);
  }

  /// Returns a scenario's "faults" field. `more` holds further fields, each preceded by a comma.
  static std::string gemm_fault(const std::string& action, const std::string& more = "") {
    return fmt::format(R"("faults": [{{"call": "gemm", "action": "{}"{}}}])", action, more);
  }
};

}  // namespace gpuvet::test
