#pragma once

#include "bench/known_answer.h"

namespace gpuvet::bench {

/// Of the elements of A, B and C. In floating point, where an absurd shape cannot overflow.
double bytes_moved(const GemmProblem& problem);

class GemmWorkload : public Workload {
 public:
  /// Uploads random inputs. Successive calls use successive copies of the matrices, as many as
  /// fill `rotation_bytes`. Precondition: alpha is 1, beta is 0, and there is no offset.
  GemmWorkload(const GemmSite& site, Gemm& gemm, const GemmProblem& problem, std::uint64_t seed,
               std::size_t rotation_bytes = 0, int algorithms = 1);

  void enqueue(Turn turn) final;
  void poison_output() final { c_.poison(unwritten_byte(output_of(problem_.dtype))); }
  void check_output() final { answer_->check(c_.fetch()); }
  Seconds reference_time() const final { return answer_->cost(); }
  std::vector<AlgorithmRecord> list_algorithms() final {
    return gemm_.list_algorithms(problem_, {a_.buffer, b_.buffer, c_.buffer()}, algorithms_);
  }
  void use_algorithm(const AlgorithmRecord& algorithm) final { gemm_.use_algorithm(algorithm); }

 private:
  /// Copies of one matrix in one buffer.
  struct Copies {
    Copies(Device& device, const MatrixView& view, Number number, std::int64_t count);
    void upload(Stream& stream, std::span<const std::byte> matrix);

    std::int64_t step;  // In elements.
    std::size_t step_bytes;
    Buffer buffer;
  };

  Gemm& gemm_;
  int algorithms_;
  std::int64_t copies_;
  GemmProblem problem_;
  std::int64_t next_copy_ = 0;
  Copies a_;
  Copies b_;
  Copies unchecked_c_;  // Empty if there is one copy.
  Output c_;
  std::optional<KnownAnswer> answer_;
  ScopedWait wait_;
};

/// Throws BadSample unless the GEMM gets a small product right.
void check_small_product(const GemmSite& site, Gemm& gemm, std::uint64_t seed);

}  // namespace gpuvet::bench
