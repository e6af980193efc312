#pragma once

#include <string>

#include "model/gemm_problem.h"

namespace gpuvet::conformance {

/// The layer as ggml's test-backend-ops prints a test, such as
/// "MUL_MAT(type_a=q4_K,type_b=f32,m=8,n=9,k=256,bs=[1,1],nr=[1,1],per=[0,1,2,3],k_v=0)". What that
/// form cannot express follows in words.
std::string describe_ggml_call(const GemmProblem& problem);

}  // namespace gpuvet::conformance
