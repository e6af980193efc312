#pragma once

#include "bench/workload.h"
#include "reference/output_check.h"

namespace gpuvet::bench {

/// What a GEMM's output must be, at a sample of its elements.
class KnownAnswer {
 public:
  KnownAnswer(const GemmProblem& problem, const GemmInputs& inputs, std::uint64_t seed);

  /// Throws BadSample. Precondition: the output was all unwritten_byte() before the call.
  void check(std::span<const std::byte> output) const;

  Seconds cost() const { return cost_; }

 private:
  GemmProblem problem_;
  std::vector<Expectation> expectations_;
  Seconds cost_{};
};

/// Random ones, on which a wrong answer would show. Throws Unsupported if there are none.
GemmInputs checkable_inputs(const GemmProblem& problem, const Gemm& gemm, std::uint64_t seed);

}  // namespace gpuvet::bench
