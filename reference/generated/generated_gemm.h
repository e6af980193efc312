#pragma once

// GEMMs whose operands come from generators, so that the host never holds a whole matrix. Each
// function takes one of groups_of(), for which why_uncheckable() must be empty. See InputOptions
// for `unsigned_right` and `inexact_sums`.

#include "reference/generated/gemm_generators.h"
#include "reference/mismatch.h"
#include "reference/wrong_elements.h"

namespace gpuvet {

/// Says why generated inputs cannot show that the problem's output is right; empty if they can.
std::string why_uncheckable(const GemmProblem& problem);

/// Returns the problem itself if small integers give it exact sums, in which no term hides another.
/// Otherwise replaces its alpha, beta and scales with small whole numbers. Libraries special-case 0
/// and 1, so those are kept.
GemmProblem with_exact_scalars(GemmProblem problem);

/// Small integers, in an A whose rows repeat and a B whose columns repeat. The output then has only
/// 31 x 29 different elements. Eigen computes those, and a generator spreads them over all of it.
struct PatternedGemm : GemmGenerators {
  Generator answer;
  /// Zero unless a 16-bit output cannot hold the answer, or a scalar, GELU or the device rounds it.
  Tolerance tolerance;
};

PatternedGemm patterned_gemm(const GemmProblem& problem, std::uint64_t seed, bool unsigned_right,
                             bool inexact_sums = false);

/// A PatternedGemm of 1 and -1, times the units of plan_signs(), with row-wise scales that round.
/// patterned_gemm() gives this where plain integers do not suit. Precondition: the type is not
/// int8.
PatternedGemm scaled_signs_gemm(const GemmProblem& problem, std::uint64_t seed,
                                bool inexact_sums = false);

/// Like a PatternedGemm, but with standard normal values. Eigen thus vouches for every element of
/// the output, within the tolerance. Precondition: the type is not int8.
PatternedGemm periodic_normal_gemm(const GemmProblem& problem, std::uint64_t seed);

/// Independent standard normal values, or integers for int8. C and the bias are scaled to the size
/// of the product.
struct RandomGemm : GemmGenerators {
  Tolerance tolerance;
  /// Eigen's values for a few rows and columns of the first and last matrix of the batch: the first
  /// and last, the start of the last tile for each likely tile size, and some chosen at random.
  std::vector<Expectation> sample;
};

RandomGemm random_gemm(const GemmProblem& problem, std::uint64_t seed, bool unsigned_right);

/// `values` holds the output's elements at the positions in `gemm.sample`, in the same order.
Defect check_sample(const RandomGemm& gemm, const MatrixView& view, Number number,
                    std::span<const double> values, char name = 'C');

}  // namespace gpuvet
