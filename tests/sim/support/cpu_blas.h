#pragma once

#include "tests/sim/support/simulation.h"

namespace gpuvet::sim {

enum Cblas { by_rows = 101, by_columns = 102, as_is = 111, flipped = 112, conjugated = 113 };

template <class... Arguments>
void cpu_blas(const std::string& name, Arguments... arguments) {
  call<void>("libgpuvet_sim_blas.so", name, arguments...);
}

/// A scenario with one fault, on every GEMM.
inline std::string gemm_fault(const std::string& fields) {
  return R"("faults": [{"call": "gemm", )" + fields + "}]";
}

inline Transcript on_cpu(const std::string& fields, const std::function<void()>& body) {
  return simulate(scenario_text("cpu", fields), body);
}

}  // namespace gpuvet::sim
