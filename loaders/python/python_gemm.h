#pragma once

#include "loaders/api/backend.h"

namespace gpuvet::python {

/// Calls the function that the interpreter has loaded.
class PythonGemm final : public Gemm {
 public:
  PythonGemm(const DeviceSite& site, GemmCapabilities capabilities);
  ~PythonGemm() override;

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) override;
  void enqueue_timed(GemmCall call) override;
  void deliver_outputs() override;
  void discard_outputs() override;
  GemmCapabilities capabilities() const override { return capabilities_; }
  std::string undocumented(const GemmProblem& problem) const override;

 private:
  void call_function(const GemmProblem& problem, const GemmOperands& operands, bool is_timed) const;

  GemmCapabilities capabilities_;
  int device_;
  void* stream_;
  ScopedWait wait_;
};

/// Describes the problem as the function sees it, which is row-major.
std::string describe_call(const GemmProblem& problem);

}  // namespace gpuvet::python
