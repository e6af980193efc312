#pragma once

#include "bench/workload.h"
#include "reference/output_check.h"

namespace gpuvet::bench {

class GemmWorkload : public Workload {
 public:
  /// Uploads random inputs. Precondition: beta is 0 and nothing is padded.
  GemmWorkload(const GemmSite& site, Gemm& gemm, const GemmProblem& problem, std::uint64_t seed);

  void enqueue(Turn turn) final;
  void poison_output() final { c_.poison(); }
  void check_output() final;
  Seconds reference_time() const final { return reference_time_; }

 private:
  Gemm& gemm_;
  GemmProblem problem_;
  Buffer a_;
  Buffer b_;
  Output c_;
  std::vector<Expectation> expectations_;
  Seconds reference_time_{};
  ScopedWait wait_;
};

}  // namespace gpuvet::bench
