// Compares gpuvet's time for an OpenBLAS call with a bare loop's, by alternating between the two.

#include <cstring>

#include <fmt/format.h>

#include "bench/figures/overhead_ratios.h"
#include "bench/gemm/gemm_workload.h"
#include "loaders/blas/blas_api.h"
#include "loaders/blas/targets.h"

namespace gpuvet::bench {
namespace {

/// Each placement allocates new buffers, because their addresses shift a time by a few percent.
constexpr int placements = 40;
constexpr int samples_per_placement = 4;

class BareLoop {
 public:
  BareLoop(const DeviceContext& context, const blas::CblasApi& api, const GemmProblem& problem)
      : gemm_(api.sgemm), size_(static_cast<int>(problem.shape.m)) {
    for (const MatrixView& view : {problem.view_a(), problem.view_b(), problem.view_c()}) {
      const Buffer& matrix =
          matrices_.emplace_back(context.device().allocate(padded_elements(view) * sizeof(float)));
      generate(Generator::normal(Number::f32, matrices_.size()), view,
               static_cast<std::byte*>(matrix.handle()));
    }
  }

  double time_nanoseconds(std::int64_t calls) const {
    call();
    const Stopwatch watch;
    for (std::int64_t i = 0; i < calls; ++i) {
      call();
    }
    return watch.elapsed().count() * 1e9 / static_cast<double>(calls);
  }

 private:
  void call() const {
    constexpr int column_major = 102;
    constexpr int no_transpose = 111;
    const auto matrix = [&](std::size_t i) { return static_cast<float*>(matrices_[i].handle()); };
    gemm_(column_major, no_transpose, no_transpose, size_, size_, size_, 1, matrix(0), size_,
          matrix(1), size_, 0, matrix(2), size_);
  }

  decltype(blas::CblasApi::sgemm) gemm_;
  int size_;
  std::vector<Buffer> matrices_;
};

void compare_at(std::int64_t size, const GemmContext& context, const blas::CblasApi& api) {
  const GemmProblem problem = with_storage({.shape = {size, size, size}});
  OverheadRatios ratios;
  Seconds check_time{};
  const std::unique_ptr<Operands> operands = host_operands(context.site());
  for (int placement = 0; placement < placements; ++placement) {
    const BareLoop bare(context, api, problem);
    Sampler sampler(
        std::make_unique<GemmWorkload>(context.site(), *operands, context.gemm(), problem, 1),
        {.timer = Timer::events, .method = burst, .is_on_host = true}, check_time);
    ratios.add_placement(sampler, bare, samples_per_placement);
  }
  ratios.print(to_string(problem.shape));
}

ExitCode measure_overhead() {
  const LoadContext load_context{current_environment()};
  const Target target = openblas_target();
  const std::unique_ptr<Backend> backend = target.load(load_context);
  const GemmContext context(*backend, 0);
  const Library library = load_target_library(target.libraries.front(), load_context);
  for (const std::int64_t size : {160, 192, 256, 512, 1024}) {
    compare_at(size, context, bind<blas::CblasApi>(library.file));
  }
  return ExitCode::ok;
}

}  // namespace
}  // namespace gpuvet::bench

int main() {
  return gpuvet::run_main("overhead", gpuvet::bench::measure_overhead);
}
