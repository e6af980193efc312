#include "bench/gemm/gemm_workload.h"

#include <algorithm>
#include <cmath>

namespace gpuvet::bench {

double bytes_moved(const GemmProblem& problem) {
  const auto bytes_of = [](const MatrixView& view, Number number) {
    return static_cast<double>(view.rows) * static_cast<double>(view.columns) *
           static_cast<double>(view.batch * format_of(number).bytes);
  };
  return bytes_of(problem.view_a(), input_of(problem.dtype)) +
         bytes_of(problem.view_b(), input_of(problem.dtype)) +
         bytes_of(problem.view_c(), output_of(problem.dtype));
}

GemmWorkload::GemmWorkload(const DeviceSite& site, Operands& operands, Gemm& gemm,
                           const GemmProblem& problem, std::uint64_t seed, RotatingBuffers rotating,
                           int max_algorithms)
    : Workload(site),
      operands_(operands),
      gemm_(gemm),
      problem_(problem),
      seed_(seed),
      rotating_(rotating),
      max_algorithms_(max_algorithms),
      buffers_(site, operands, gemm, problem, rotating.input_bytes),
      random_(random_gemm(problem, seed, buffers_.has_unsigned_right())) {
  // Unless a library promises bitwise repeatability, it may sum in a different order on each call.
  if (gemm.capabilities().reproducibility_source.empty()) {
    repeat_tolerance_ = {0, 2 * random_.tolerance.absolute, 2 * random_.tolerance.relative};
  }
}

void GemmWorkload::verify() {
  require_tf32_kernel(gemm_, stream(), problem_, buffers_.a.buffer(), buffers_.b.buffer(),
                      buffers_.c.buffer());
  throw_if_wrong(buffers_.check_patterned(seed_));
  operands_.fill(buffers_.a.all(), random_.a);
  operands_.fill(buffers_.b.all(), random_.b);
  stream().fill(buffers_.expected.buffer(), unwritten_byte(output_of(problem_.dtype)));
  gemm_.enqueue(problem_, {buffers_.a.buffer(), buffers_.b.buffer(), buffers_.expected.buffer()});
  // Comparing the output with itself checks that every element is finite.
  throw_if_wrong(buffers_.compare(buffers_.expected, 1, {}));
  check_against_eigen();
}

/// Uses plain downloads, so that this check does not depend on the comparison kernel.
void GemmWorkload::check_against_eigen() {
  const MatrixView view = problem_.view_c();
  Indices indices;
  for (const Expectation& element : random_.sample) {
    indices.push_back(view.index(element.batch_index, element.row, element.column));
  }
  throw_if_wrong(check_sample(random_, view, output_of(problem_.dtype),
                              buffers_.expected.read(stream(), indices)));
}

std::int64_t GemmWorkload::set_calls_per_sample(std::int64_t calls) {
  buffers_.grow_c(calls, rotating_.output_bytes);
  return std::min(calls, buffers_.c.count());
}

void GemmWorkload::enqueue(CallKind kind) {
  GemmProblem call = problem_;
  call.a.offset = buffers_.a.offset_of(++total_calls_);
  call.b.offset = buffers_.b.offset_of(total_calls_);
  call.c.offset = buffers_.c.offset_of(calls_since_poison_);
  if (kind == CallKind::warm_up) {
    call.alpha = call.dtype == DType::int8 ? 0 : -1;  // For int8, cuBLAS supports only 0 and 1.
  } else {
    ++calls_since_poison_;
  }
  // Skips gpuvet's validation of the arguments, which would be timed along with the library.
  gemm_.enqueue_unchecked(call, {buffers_.a.buffer(), buffers_.b.buffer(), buffers_.c.buffer()});
}

void GemmWorkload::poison_output() {
  stream().fill(buffers_.c.buffer(), unwritten_byte(output_of(problem_.dtype)));
  calls_since_poison_ = 0;
}

void GemmWorkload::check_output() {
  const std::int64_t written = std::clamp<std::int64_t>(calls_since_poison_, 1, buffers_.c.count());
  if (const Defect defect = buffers_.compare(buffers_.c, written, repeat_tolerance_)) {
    throw WrongOutput(
        *defect +
        "\nin a timed call; the expected value comes from an earlier call on the same inputs");
  }
}

std::vector<AlgorithmRecord> GemmWorkload::list_algorithms() {
  return gemm_.list_algorithms(
      problem_, {buffers_.a.buffer(), buffers_.b.buffer(), buffers_.c.buffer()}, max_algorithms_);
}

void check_small_gemm(const DeviceSite& site, Gemm& gemm, std::uint64_t seed) {
  const std::unique_ptr<Operands> operands = host_operands(site);
  GemmBuffers buffers(site, *operands, gemm, with_storage({.shape = {129, 127, 65}}));
  throw_if_wrong(buffers.check_patterned(seed));
}

}  // namespace gpuvet::bench
