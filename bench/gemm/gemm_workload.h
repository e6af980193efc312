#pragma once

#include "bench/harness/workload.h"
#include "worker/operands/gemm_buffers.h"

namespace gpuvet::bench {

/// The size of the elements of A, B and C. It is a double so that a huge shape cannot overflow.
double bytes_moved(const GemmProblem& problem);

/// To keep caches cold, successive calls use successive copies of the matrices. With the defaults,
/// every call uses the same three.
struct RotatingBuffers {
  std::size_t input_bytes = 0;   // The memory for copies of A and B.
  std::size_t output_bytes = 0;  // The most memory for copies of C.
};

/// A GEMM on random inputs, whose outputs are checked in three ways:
///  - a first call on a PatternedGemm must get every element right;
///  - a second call, on the random inputs, must match Eigen at a sample of elements;
///  - every C that timed calls wrote must match that second call's in every element.
class GemmWorkload : public Workload {
 public:
  /// Precondition: alpha is 1, beta is 0, there is no offset, and the batch strides are tight.
  GemmWorkload(const DeviceSite& site, Operands& operands, Gemm& gemm, const GemmProblem& problem,
               std::uint64_t seed, RotatingBuffers rotating = {}, int max_algorithms = 1);

  void verify() override;
  std::int64_t set_calls_per_sample(std::int64_t calls) override;
  void enqueue(CallKind kind) override;
  void poison_output() override;
  void check_output() override;
  std::vector<AlgorithmRecord> list_algorithms() override;
  void use_algorithm(const AlgorithmRecord& algorithm) override { gemm_.use_algorithm(algorithm); }

 private:
  void check_against_eigen();

  Operands& operands_;
  Gemm& gemm_;
  GemmProblem problem_;
  std::uint64_t seed_;
  RotatingBuffers rotating_;
  int max_algorithms_;
  GemmBuffers buffers_;
  RandomGemm random_;
  Tolerance repeat_tolerance_;
  std::int64_t total_calls_ = 0;
  std::int64_t calls_since_poison_ = 0;
};

/// Throws WrongOutput unless `gemm` computes a small product correctly.
void check_small_gemm(const DeviceSite& site, Gemm& gemm, std::uint64_t seed);

}  // namespace gpuvet::bench
