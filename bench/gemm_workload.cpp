#include "bench/gemm_workload.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "reference/error_bound.h"

namespace gpuvet::bench {
namespace {

/// Leaves room for the library's workspace.
constexpr double usable_share_of_memory = 0.8;

/// In floating point, where an absurd shape cannot overflow.
double bytes_of(const MatrixView& view, DType dtype) {
  return static_cast<double>(view.rows) * static_cast<double>(view.columns) *
         static_cast<double>(view.batch) * static_cast<double>(format_of(input_of(dtype)).bytes);
}

GemmProblem require_fit(const Device& device, const GemmProblem& problem) {
  const auto require = [&](std::string_view what, double needed, double available) {
    if (needed > available) {
      throw Unsupported(fmt::format("{} needs {} of {}, and {} can be used",
                                    to_string(problem.shape), format_bytes(needed), what,
                                    format_bytes(available)));
    }
  };
  const double a = bytes_of(problem.view_a(), problem.dtype);
  const double b = bytes_of(problem.view_b(), problem.dtype);
  const double c = bytes_of(problem.view_c(), problem.dtype);
  const MemoryLimits limits = device.memory_limits();
  require("device memory", a + b + c,
          usable_share_of_memory * static_cast<double>(limits.free_bytes));
  require("memory in one buffer", std::max({a, b, c}),
          static_cast<double>(limits.largest_buffer_bytes));
  // The inputs, the pinned output, the reference's lines, and the device's copy if it is the host.
  const double reference = sample_reference_bytes(problem);
  require("host memory", 2 * (a + b) + 3 * c + reference,
          usable_share_of_memory * static_cast<double>(available_memory_bytes()));
  return problem;
}

std::size_t extent_bytes(const MatrixView& view, DType dtype) {
  return view.extent() * format_of(input_of(dtype)).bytes;
}

}  // namespace

GemmWorkload::GemmWorkload(const GemmSite& site, Gemm& gemm, const GemmProblem& problem,
                           std::uint64_t seed)
    : Workload(site),
      gemm_(gemm),
      problem_(require_fit(site.device, problem)),
      a_(site.device.allocate(extent_bytes(problem.view_a(), problem.dtype))),
      b_(site.device.allocate(extent_bytes(problem.view_b(), problem.dtype))),
      c_(site, extent_bytes(problem.view_c(), problem.dtype)),
      wait_(site.stream) {
  const std::optional<Values> values = checkable_values(problem_);
  if (!values) {
    throw Unsupported(fmt::format("at k = {}, rounding in {} could hide a wrong answer",
                                  problem_.shape.k, name_of(problem_.dtype)));
  }
  const GemmInputs inputs = random_inputs(problem_, *values, seed);
  const ScopedWait wait(site.stream);
  site.stream.upload(inputs.a.bytes(), a_);
  site.stream.upload(inputs.b.bytes(), b_);
  site.stream.synchronize();
  const Stopwatch watch;
  expectations_ = expect_sample(problem_, inputs, seed);
  reference_time_ = watch.elapsed();
}

void GemmWorkload::enqueue(Turn turn) {
  const GemmOperands operands{a_, b_, c_.buffer()};
  if (turn == Turn::repeat) {  // Unchecked, because our validation is not the library's time.
    gemm_.enqueue_unchecked(problem_, operands);
    return;
  }
  GemmProblem first = problem_;
  first.alpha = turn == Turn::decoy ? -problem_.alpha : problem_.alpha;
  gemm_.enqueue(first, operands);
}

void GemmWorkload::check_output() {
  const ArrayView output{output_of(problem_.dtype), c_.fetch()};
  for (const Defect& defect :
       {check_all_written(output), check_elements(problem_, expectations_, output)}) {
    if (defect) {
      throw BadSample(*defect);
    }
  }
}

}  // namespace gpuvet::bench
