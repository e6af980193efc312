#pragma once

#include <map>

#include "kernels/targets/kernel_backend.h"

namespace gpuvet::kernels {

/// The GEMM of the tile-* targets. It loads each kernel when a problem first needs it.
class OwnGemm final : public Gemm {
 public:
  /// With a tuning, it uses that tile for every problem.
  OwnGemm(KernelBackend& backend, const GemmSite& site, std::optional<Tuning> tuning = {});

  /// Uses this, instead of loading the kernel of that name.
  void adopt(LoadedKernel kernel);

  Kernel& tile_kernel(bool transpose_a = false, bool transpose_b = false);

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) override;
  GemmAbilities abilities() const override;

 private:
  /// `slot` remembers the answer, so that a timed call assembles no source.
  Kernel& kernel_in(Kernel*& slot, const std::function<KernelSpec()>& spec);

  KernelBackend& backend_;
  GemmSite site_;
  Processor processor_;
  DeviceLimits limits_;
  std::optional<Tuning> forced_;
  Tuning tuning_;
  std::map<std::string, LoadedKernel> loaded_;
  std::array<std::array<Kernel*, 2>, 2> by_transposes_{};
  Kernel* small_ = nullptr;
  Kernel* vector_ = nullptr;
  ScopedWait wait_;  // Queued work may still use the modules.
};

}  // namespace gpuvet::kernels
