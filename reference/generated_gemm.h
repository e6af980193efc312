#pragma once

// GEMMs whose operands come from generators, so that the host never holds a whole matrix.
// `unsigned_right` is as in InputOptions. Precondition of both: sums_are_exact(problem).

#include "reference/generator.h"
#include "reference/mismatch.h"
#include "reference/wrong_elements.h"

namespace gpuvet {

/// Small integers, in an A whose rows repeat and a B whose columns repeat. C then has only
/// 31 x 29 different elements. Eigen computes those, and a generator spreads them over all of C.
struct PatternedGemm {
  Generator a;
  Generator b;
  Generator c;  // Before the call. It matters only if beta is not 0.
  Generator answer;
  Tolerance tolerance;  // Not zero only where a 16-bit C cannot hold the answer.
};

PatternedGemm patterned_gemm(const GemmProblem& problem, std::uint64_t seed, bool unsigned_right);

/// Independent standard normal values, or integers for int8. Precondition: alpha is 1, beta is 0.
struct RandomGemm {
  Generator a;
  Generator b;
  Tolerance tolerance;
  /// Eigen's answer where a few rows and columns cross, in the first and last matrix of a batch:
  /// the first and the last, some in the last tile of each likely size, and seeded random ones.
  std::vector<Expectation> sample;
};

RandomGemm random_gemm(const GemmProblem& problem, std::uint64_t seed, bool unsigned_right);

/// `values` are those of C at the places of the sample, in its order.
Defect check_sample(const RandomGemm& gemm, const MatrixView& view, Number number,
                    std::span<const double> values);

/// How far a right library's element may lie from Eigen's on standard normal inputs.
/// docs/reference/error-bounds.md derives it.
Tolerance normal_tolerance(const GemmProblem& problem);

}  // namespace gpuvet
