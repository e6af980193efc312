#include "kernels/targets/own_gemm.h"

#include "core/rounding.h"

namespace gpuvet::kernels {
namespace {

/// A matrix of up to this size fills at most a sixteenth of a tile, so the small kernel runs it.
constexpr std::int64_t max_small_elements = 1024;

/// HIP takes fewer than 2^32 threads in a launch.
constexpr std::int64_t max_blocks_per_launch = 1 << 22;

/// A's panels use half of the local memory (on PoCL, the L2 cache size), up to this limit.
constexpr std::int64_t max_packed_bytes = 512 << 10;

/// Less work than this is not worth waking another core for.
constexpr double min_flops_per_core = 2e6;

/// A column-major, non-empty problem and its buffers.
struct GemmCall {
  GemmProblem problem;
  void* a;
  void* b;
  void* c;
};

void launch_blocks(Kernel& kernel, Stream& stream, const GemmCall& call, std::int64_t blocks,
                   LaunchShape shape, auto... more) {
  const GemmProblem& p = call.problem;
  // If k or alpha is 0, A and B are not read, and even an infinite alpha must have no effect.
  const bool has_products = p.alpha != 0 && p.shape.k > 0;
  for (std::int64_t first = 0; first < blocks; first += max_blocks_per_launch) {
    shape.grid[0] = static_cast<unsigned>(std::min(blocks - first, max_blocks_per_launch));
    kernel.launch(stream, shape, first, static_cast<int>(p.shape.m), static_cast<int>(p.shape.n),
                  has_products ? static_cast<int>(p.shape.k) : 0,
                  has_products ? static_cast<float>(p.alpha) : 0.0F, static_cast<float>(p.beta),  //
                  call.a, p.a.offset, p.a.ld, p.a.batch_stride,                                   //
                  call.b, p.b.offset, p.b.ld, p.b.batch_stride,                                   //
                  call.c, p.c.offset, p.c.ld, p.c.batch_stride, more...);
  }
}

LaunchShape blocks_of(int threads) {
  return {.block = {static_cast<unsigned>(threads), 1, 1}};
}

int as_flag(Transpose transpose) {
  return is_transposed(transpose) ? 1 : 0;
}

void launch_tiles(Kernel& kernel, Stream& stream, const GemmCall& call, const Tile& tile) {
  const GemmProblem& p = call.problem;
  launch_blocks(kernel, stream, call,
                divide_up(p.shape.m, tile.m) * divide_up(p.shape.n, tile.n) * p.batch,
                blocks_of(tile.threads()));
}

void launch_small(Kernel& kernel, Stream& stream, const GemmCall& call, int threads) {
  const GemmProblem& p = call.problem;
  launch_blocks(kernel, stream, call, divide_up(p.shape.m * p.shape.n * p.batch, threads),
                blocks_of(threads), as_flag(p.transpose_a), as_flag(p.transpose_b), p.batch);
}

void launch_vectors(Kernel& kernel, Stream& stream, const GemmCall& call,
                    const Processor& processor, const DeviceLimits& limits) {
  const GemmProblem& p = call.problem;
  const std::int64_t panel_rows = std::int64_t{2} * processor.vector_width;
  const std::int64_t panel_columns = vector_columns(processor);
  const std::int64_t row_bytes = processor.vector_depth * std::int64_t{sizeof(float)};
  const std::int64_t b_bytes = panel_columns * (row_bytes + 64);
  const std::int64_t a_room =
      std::min(limits.shared_bytes_per_block.value_or(0) / 2, max_packed_bytes);
  const std::int64_t max_panels = std::max<std::int64_t>(a_room / (panel_rows * row_bytes), 1);

  // Each core should get as many blocks as the others.
  const auto worthwhile = static_cast<std::int64_t>(std::min(p.flops() / min_flops_per_core, 1e6));
  const std::int64_t cores = divide_up(
      std::clamp<std::int64_t>(worthwhile, 1, limits.multiprocessors.value_or(1)), p.batch);
  const std::int64_t panels = divide_up(p.shape.m, panel_rows);
  std::int64_t down = divide_up(panels, max_panels);
  down = down < cores && cores > 2 ? down : std::min(round_up(down, cores), panels);
  const std::int64_t rows = divide_up(panels, down) * panel_rows;
  const std::int64_t columns = std::min(
      round_up(divide_up(p.shape.n, std::max<std::int64_t>(cores / down, 1)), panel_columns),
      p.shape.n);

  launch_blocks(
      kernel, stream, call, divide_up(p.shape.m, rows) * divide_up(p.shape.n, columns) * p.batch,
      {.shared_bytes = static_cast<unsigned>(b_bytes + rows * row_bytes)}, as_flag(p.transpose_a),
      as_flag(p.transpose_b), static_cast<int>(rows), static_cast<int>(columns));
}

}  // namespace

OwnGemm::OwnGemm(KernelBackend& backend, const DeviceSite& site, std::optional<Tuning> tuning)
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
      adopt(load_for_case(backend_, wanted, site_));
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
  capabilities().require(problem.dtype);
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
      launch_small(kernel_in(small_, small_gemm), site_.stream, call, default_block_size);
    } else {
      launch_tiles(tile_kernel(is_transposed(p.transpose_a), is_transposed(p.transpose_b)),
                   site_.stream, call, tuning_.tile);
    }
  });
}

GemmCapabilities OwnGemm::capabilities() const {
  return {.types = {DType::f32},
          .reproducibility_source = "gpuvet's kernels, which sum in a fixed order",
          .required_types = {DType::f32}};
}

}  // namespace gpuvet::kernels
