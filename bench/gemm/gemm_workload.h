#pragma once

#include "bench/harness/workload.h"
#include "worker/operands/gemm_buffers.h"

namespace gpuvet::bench {

/// The size of the elements that a call reads and writes. A double, so that it cannot overflow.
double bytes_moved(const GemmProblem& problem);

/// To keep caches cold, successive calls use successive copies of the matrices. With the defaults,
/// every call uses the same ones.
struct RotatingBuffers {
  std::size_t input_bytes = 0;   // The memory for copies of the inputs.
  std::size_t output_bytes = 0;  // The most memory for copies of the output.
};

/// A GEMM on random inputs, whose outputs are checked in three ways:
///  - a first call on a PatternedGemm must get every element right;
///  - a second call, on the random inputs, must match Eigen at a sample of elements;
///  - every output that timed calls wrote must match that second call's in every element.
///
/// If a call reads the C that it overwrites, each call of a loop gets a fresh copy of C.
class GemmWorkload : public Workload {
 public:
  /// Precondition: the problem has no offsets.
  GemmWorkload(const DeviceSite& site, Operands& operands, Gemm& gemm, const GemmProblem& problem,
               std::uint64_t seed, RotatingBuffers rotating = {}, int max_algorithms = 1);

  void verify() override;
  std::int64_t set_calls_per_sample(std::int64_t calls) override;
  std::int64_t begin_loop(std::int64_t calls) override;
  void repeat_loop() override { calls_in_loop_ = 0; }
  void enqueue(CallKind kind) override;
  void poison_output() override;
  void check_output() override;
  std::vector<AlgorithmRecord> list_algorithms() override;
  void use_algorithm(const AlgorithmRecord& algorithm) override { gemm_.use_algorithm(algorithm); }

 private:
  Defect check_against_eigen(std::size_t group);
  GemmCall warm_up_call();

  Gemm& gemm_;
  std::uint64_t seed_;
  RotatingBuffers rotating_;
  int max_algorithms_;
  bool is_plain_;  // True if the problem needs no GemmFeature.
  bool accumulates_;
  bool repeats_bits_;
  bool has_scalars_;
  GemmBuffers buffers_;
  std::vector<RandomGemm> random_;  // One for each group.
  std::int64_t total_calls_ = 0;
  std::int64_t calls_in_loop_ = 0;  // Timed calls only.
  bool is_output_fresh_ = false;    // True from poison_output() until the next call.
};

/// Throws WrongOutput unless `gemm` computes a small product correctly.
void check_small_gemm(const DeviceSite& site, Gemm& gemm, std::uint64_t seed);

}  // namespace gpuvet::bench
