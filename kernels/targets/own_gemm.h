#pragma once

#include <map>

#include "kernels/targets/kernel_backend.h"

namespace gpuvet::kernels {

/// The GEMM of the tile-* targets. It loads each kernel when a problem first needs it.
class OwnGemm final : public Gemm {
 public:
  /// If `tuning` is given, every problem uses its tile.
  OwnGemm(KernelBackend& backend, const DeviceSite& site, std::optional<Tuning> tuning = {});

  /// Supplies an already loaded kernel, to be used instead of loading one of the same name.
  void adopt(LoadedKernel kernel);

  Kernel& tile_kernel(bool transpose_a = false, bool transpose_b = false);

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) override;
  GemmCapabilities capabilities() const override;

 private:
  /// Caches the kernel in `slot`, so that a timed call builds no source text.
  Kernel& kernel_in(Kernel*& slot, const std::function<KernelSpec()>& spec);

  KernelBackend& backend_;
  DeviceSite site_;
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
