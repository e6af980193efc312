#include "worker/first_calls.h"

#include <algorithm>

#include "loaders/api/errors.h"
#include "model/problem_id.h"

namespace gpuvet {

void run_first_gemm(const GemmContext& context, const std::optional<Diagnostic>& missing_kernels) {
  constexpr std::int64_t size = 16;
  const auto matrix = [&] {
    return context.device().allocate_zeroed(size * size * sizeof(float), context.stream());
  };
  std::vector<Buffer> matrices;
  const ScopedWait wait(context.stream());
  std::generate_n(std::back_inserter(matrices), 3, matrix);
  // On RDNA, hipBLASLt has no f32.
  for (const DType dtype : {DType::f32, DType::f16}) {
    try {
      context.gemm().enqueue(with_storage({.dtype = dtype, .shape = {size, size, size}}),
                             {matrices[0], matrices[1], matrices[2]});
      context.stream().synchronize();
      return;
    } catch (const Unsupported&) {
      continue;
    }
  }
  throw LoadError(missing_kernels.value_or(
      Diagnostic{diagnostic_code::init_failed, "the library declines a plain GEMM in f32 and f16",
                 "install a release of the library that supports this GPU"}));
}

void run_first_layers(const DeviceContext& context) {
  bool ran_any = false;
  for (const char* const id : {"q4_0_col_TN_256x1x256", "f16w_col_TN_256x32x256"}) {
    const GemmProblem problem = parse_problem(id);
    const auto [m, n, k] = problem.shape;
    try {
      const std::unique_ptr<Layer> layer = context.create_layer(problem);
      layer->upload({std::vector<std::byte>(weight_format_of(problem.dtype).bytes_of(m * k)),
                     std::vector<float>(k * n)});
      layer->enqueue(0);
      layer->download(0);
      ran_any = true;
    } catch (const Unsupported&) {
      continue;
    }
  }
  if (!ran_any) {
    throw LoadError({diagnostic_code::init_failed,
                     "the backend declines a small layer in q4_0 and f16, or has no memory for it",
                     "free the GPU's memory, or install a release of ggml that supports this GPU"});
  }
}

}  // namespace gpuvet
