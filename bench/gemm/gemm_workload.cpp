#include "bench/gemm/gemm_workload.h"

#include <algorithm>
#include <cmath>

namespace gpuvet::bench {

double bytes_moved(const GemmProblem& problem) {
  double bytes = 0;
  const auto add = [&](const MatrixView& view, Number number) {
    bytes += distinct_elements(view) * static_cast<double>(format_of(number).bytes);
  };
  for (const GemmProblem& group : groups_of(problem)) {
    add(group.view_a(), input_of(group.dtype));
    add(group.view_b(), input_of(group.dtype));
    if (group.beta != 0) {
      add(group.view_c(), output_of(group.dtype));
    }
    add(group.view_d(), output_of(group.dtype));
    add(bias_view(group), output_of(group.dtype));
    add(scales_a_view(group), Number::f32);
    add(scales_b_view(group), Number::f32);
  }
  return bytes;
}

GemmWorkload::GemmWorkload(const DeviceSite& site, Operands& operands, Gemm& gemm,
                           const GemmProblem& problem, std::uint64_t seed, RotatingBuffers rotating,
                           int max_algorithms)
    : Workload(site),
      gemm_(gemm),
      seed_(seed),
      rotating_(rotating),
      max_algorithms_(max_algorithms),
      is_plain_(features_of(problem).empty()),
      accumulates_(accumulates(problem)),
      repeats_bits_(!gemm.capabilities().reproducibility_source.empty()),
      has_scalars_(gemm.capabilities().limits.has_scalars),
      // The warm-up call needs a C of its own too, which is the last copy.
      buffers_(site, operands, gemm, problem, rotating.input_bytes, accumulates_ ? 2 : 1),
      random_(buffers_.generate(random_gemm, seed)) {
  // The probe leaves out the features, and an Lt library forgets its algorithm on a new problem.
  if (!is_plain_) {
    buffers_.require_tf32();
  }
}

void GemmWorkload::verify() {
  is_output_fresh_ = false;
  if (is_plain_) {
    buffers_.require_tf32();
  }
  throw_if_wrong(buffers_.check_patterned(seed_));
  buffers_.fill_inputs(random_);
  buffers_.reset(buffers_.expected, 1);
  gemm_.enqueue(buffers_.call_on(0, buffers_.expected, 0));
  for (std::size_t group = 0; group < random_.size(); ++group) {
    // Comparing the output with itself checks that every element is finite.
    throw_if_wrong(buffers_.compare(group, buffers_.expected, 1, {}));
    throw_if_wrong(buffers_.in_group(group, check_against_eigen(group)));
  }
}

/// Uses plain downloads, so that this check does not depend on the comparison kernel.
Defect GemmWorkload::check_against_eigen(std::size_t group) {
  const GemmProblem& problem = buffers_.groups()[group];
  const MatrixView view = problem.view_d();
  Indices indices;
  for (const Expectation& element : random_[group].sample) {
    indices.push_back(view.index(element.batch_index, element.row, element.column));
  }
  return check_sample(random_[group], view, output_of(problem.dtype),
                      buffers_.expected[group].read(stream(), indices), output_name(problem));
}

std::int64_t GemmWorkload::set_calls_per_sample(std::int64_t calls) {
  if (accumulates_) {
    return calls;  // begin_loop() has given each its own C.
  }
  gemm_.discard_outputs();  // Their memory may be freed.
  buffers_.grow_output(calls, rotating_.output_bytes);
  return std::min(calls, buffers_.output_copies());
}

std::int64_t GemmWorkload::begin_loop(std::int64_t calls) {
  if (accumulates_) {
    if (calls >= buffers_.output_copies()) {
      constexpr std::size_t max_bytes_if_warm = 1 << 30;
      buffers_.grow_output(calls + 1,
                           rotating_.output_bytes > 0 ? rotating_.output_bytes : max_bytes_if_warm);
      is_output_fresh_ = false;
    }
    calls = std::min(calls, buffers_.output_copies() - 1);
    if (!is_output_fresh_) {
      poison_output();
    }
  }
  buffers_.prepare_loop(calls);
  calls_in_loop_ = 0;
  return calls;
}

/// Its alpha has the other sign, and is not so small that C or the bias could hide the change.
GemmCall GemmWorkload::warm_up_call() {
  const std::int64_t last_input = buffers_.inputs.front().a->count() - 1;
  const std::span<GemmGroup> call =
      buffers_.call_on(buffers_.input_copy_for(total_calls_, last_input), buffers_.output,
                       accumulates_ ? buffers_.output_copies() - 1 : 0);
  for (GemmGroup& group : has_scalars_ ? call : std::span<GemmGroup>()) {
    double& alpha = group.problem.alpha;
    // For int8, cuBLAS supports only 0 and 1.
    alpha = group.problem.dtype == DType::int8
                ? 0
                : -std::copysign(std::max(std::abs(alpha), 1.0), alpha);
  }
  return call;
}

void GemmWorkload::enqueue(CallKind kind) {
  is_output_fresh_ = false;
  ++total_calls_;
  if (kind == CallKind::warm_up) {
    gemm_.enqueue_timed(warm_up_call());
    if (!has_scalars_) {  // Its answer is that of a timed call, so it must not stay.
      gemm_.discard_outputs();
      buffers_.reset(buffers_.output, 1);
    }
  } else {
    const std::int64_t position = calls_in_loop_++;
    gemm_.enqueue_timed(buffers_.call_on(buffers_.input_copy_for(total_calls_, position),
                                         buffers_.output, position));
  }
}

void GemmWorkload::poison_output() {
  gemm_.discard_outputs();
  buffers_.reset(buffers_.output, buffers_.output_copies());
  calls_in_loop_ = 0;
  is_output_fresh_ = true;
}

void GemmWorkload::check_output() {
  gemm_.deliver_outputs();
  const std::int64_t written =
      std::clamp<std::int64_t>(calls_in_loop_, 1, buffers_.output_copies());
  for (std::size_t group = 0; group < random_.size(); ++group) {
    // Unless a library promises bitwise repeatability, it may sum in another order on each call.
    const Tolerance tolerance = repeats_bits_ ? Tolerance{} : random_[group].tolerance.doubled();
    if (const Defect defect = buffers_.compare(group, buffers_.output, written, tolerance)) {
      throw WrongOutput(
          *defect +
          "\nin a timed call; the expected value comes from an earlier call on the same inputs");
    }
  }
}

std::vector<AlgorithmRecord> GemmWorkload::list_algorithms() {
  return buffers_.list_algorithms(max_algorithms_);
}

void check_small_gemm(const DeviceSite& site, Gemm& gemm, std::uint64_t seed) {
  const std::unique_ptr<Operands> operands = host_operands(site);
  GemmBuffers buffers(site, *operands, gemm, with_storage({.shape = {129, 127, 65}}));
  throw_if_wrong(buffers.check_patterned(seed));
}

}  // namespace gpuvet::bench
