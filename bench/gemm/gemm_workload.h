#pragma once

#include "bench/harness/workload.h"
#include "worker/operands/gemm_buffers.h"

namespace gpuvet::bench {

/// Of the elements of A, B and C. In floating point, where an absurd shape cannot overflow.
double bytes_moved(const GemmProblem& problem);

/// With the defaults, every call uses the same three matrices.
struct Rotation {
  std::size_t input_bytes = 0;   // Successive calls use successive copies of A and B...
  std::size_t output_bytes = 0;  // ...and of C, in up to this much memory.
};

/// A GEMM on random inputs, whose outputs are checked in three ways:
///  - a first call on a PatternedGemm must get every element right;
///  - a second call, on the random inputs, must match Eigen at a sample of elements;
///  - every C that timed calls wrote must match that second call's in every element.
class GemmWorkload : public Workload {
 public:
  /// Precondition: alpha is 1, beta is 0, there is no offset, and the batch strides are tight.
  GemmWorkload(const GemmSite& site, Operands& operands, Gemm& gemm, const GemmProblem& problem,
               std::uint64_t seed, Rotation rotation = {}, int algorithms = 1);

  void verify() final;
  std::int64_t plan_runs_of(std::int64_t calls) final;
  void enqueue(Turn turn) final;
  void poison_output() final;
  void check_output() final;
  std::vector<AlgorithmRecord> list_algorithms() final;
  void use_algorithm(const AlgorithmRecord& algorithm) final { gemm_.use_algorithm(algorithm); }

 private:
  void check_against_eigen();

  Operands& operands_;
  Gemm& gemm_;
  GemmProblem problem_;
  std::uint64_t seed_;
  Rotation rotation_;
  int algorithms_;
  GemmBuffers buffers_;
  RandomGemm random_;
  Tolerance between_calls_;
  std::int64_t all_calls_ = 0;
  std::int64_t calls_since_poison_ = 0;
};

/// Throws BadSample unless the GEMM gets a small product right.
void check_small_product(const GemmSite& site, Gemm& gemm, std::uint64_t seed);

}  // namespace gpuvet::bench
