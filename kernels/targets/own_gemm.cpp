#include "kernels/targets/own_gemm.h"

#include "kernels/targets/gemm_launches.h"

namespace gpuvet::kernels {
namespace {

/// A matrix of up to this size fills at most a sixteenth of a tile, so the small kernel runs it.
constexpr std::int64_t max_small_elements = 1024;

}  // namespace

OwnGemm::OwnGemm(KernelBackend& backend, const GemmSite& site, std::optional<Tuning> tuning)
    : backend_(backend),
      site_(site),
      processor_(backend.processor(site.index)),
      limits_(code_device(site).limits()),
      forced_(tuning),
      tuning_(tuning.value_or(default_tuning(processor_))),
      wait_(site.stream) {}

void OwnGemm::adopt(LoadedKernel kernel) {
  const std::string name = kernel.record.name;
  loaded_.try_emplace(name, std::move(kernel));
}

Kernel& OwnGemm::kernel_in(Kernel*& slot, const std::function<KernelSpec()>& spec) {
  if (slot == nullptr) {
    const KernelSpec wanted = spec();
    if (!loaded_.contains(wanted.name)) {
      adopt(load_in_case(backend_, wanted, site_));
    }
    slot = loaded_.at(wanted.name).kernel.get();
  }
  return *slot;
}

Kernel& OwnGemm::tile_kernel(bool transpose_a, bool transpose_b) {
  return kernel_in(by_transposes_[transpose_a ? 1 : 0][transpose_b ? 1 : 0],
                   [=, this] { return tile_gemm(processor_, tuning_, transpose_a, transpose_b); });
}

void OwnGemm::enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) {
  abilities().require(problem.dtype);
  const auto [m, n, k] = problem.shape;
  if (std::min({m, n, problem.batch}) <= 0 ||
      ((k == 0 || problem.alpha == 0) && problem.beta == 1)) {
    return;
  }
  in_column_major(problem, operands, [&](const GemmProblem& p, const GemmOperands& buffers) {
    const GemmCall call{p, buffers.a.handle(), buffers.b.handle(), buffers.c.handle()};
    if (!forced_ && processor_.vector_width > 0) {
      launch_vectors(kernel_in(vector_, [this] { return vector_gemm(processor_); }), site_.stream,
                     call, processor_, limits_);
    } else if (!forced_ && p.shape.m * p.shape.n <= max_small_elements) {
      launch_small(kernel_in(small_, small_gemm), site_.stream, call, usual_threads);
    } else {
      launch_tiles(tile_kernel(is_transposed(p.transpose_a), is_transposed(p.transpose_b)),
                   site_.stream, call, tuning_.tile);
    }
  });
}

GemmAbilities OwnGemm::abilities() const {
  return {.types = {DType::f32},
          .promise_of_same_bits = "gpuvet's kernels, which sum in a fixed order",
          .required_types = {DType::f32}};
}

}  // namespace gpuvet::kernels
