#include "bench/health/load/checked_gemm.h"

#include <utility>

namespace gpuvet::health {
namespace {

/// Rounding to a 16-bit C hides a new order of summation in most calls but not in all. A few calls
/// therefore cannot show that a library repeats its bits in such a type.
bool needs_integers(DType dtype, const Gemm& gemm) {
  return dtype == DType::int8 || (output_of(dtype) != accumulator_of(dtype) &&
                                  gemm.capabilities().reproducibility_source.empty());
}

}  // namespace

CheckedGemm::CheckedGemm(const GemmContext& context, Operands& operands, const GemmProblem& problem,
                         std::uint64_t seed, bool is_simulated, CallHistory& history)
    : stream_(context.stream()),
      gemm_(context.gemm()),
      operands_(operands),
      history_(history),
      buffers_(context.site(), operands, gemm_, problem),
      backup_(buffers_.allocate_outputs()),
      integers_(buffers_.patterns_of(buffers_.groups(), seed)),
      timer_(context.site(), is_simulated) {
  history.uses_integers = history.uses_integers || needs_integers(problem.dtype, gemm_);
  if (!history.uses_integers) {
    normal_ = buffers_.generate(
        [](const GemmProblem& group, std::uint64_t group_seed, bool /*unsigned_right*/) {
          return periodic_normal_gemm(group, group_seed);
        },
        seed);
  }
  buffers_.require_tf32();
  // One set of integer inputs cannot both be exact and try scalars or scales that round.
  const auto rounds = [](const GemmProblem& group) {
    return group.rowwise_scales || with_exact_scalars(group) != group;
  };
  if (history.calls == 0 && std::ranges::any_of(buffers_.groups(), rounds)) {
    history.calls = 1;
    if (const Defect defect = buffers_.check_patterned(seed)) {
      count_wrong(1, {1, "wrong on small integers", {}, *defect});
    }
  }
  prepare();
}

void CheckedGemm::grow_outputs(std::int64_t calls, std::size_t max_bytes) {
  buffers_.grow_output(calls, max_bytes);
}

void CheckedGemm::move_to(const std::array<Buffer*, 3>& memory, std::int64_t input_copies,
                          std::int64_t output_copies) {
  buffers_.move_to(memory, input_copies, output_copies);
  buffers_.fill_inputs(inputs());
}

Seconds CheckedGemm::run_batch(std::int64_t calls, const std::function<void()>& while_running) {
  if (needs_repair_) {
    prepare();
  }
  const std::int64_t first_call = history_.calls + 1;
  buffers_.prepare_loop(calls);
  buffers_.reset(output_, calls);
  timer_.record([&] {
    for (std::int64_t copy = 0; copy < calls; ++copy) {
      enqueue(first_call + copy, output_, copy);
    }
  });
  while_running();
  const bool is_correct = has_same_output(output_, calls, expected_);
  history_.calls += calls;
  if (!is_correct) {
    examine(first_call, calls);
  } else {
    history_.identical_calls += calls;
  }
  return timer_.elapsed();
}

void CheckedGemm::prepare() {
  needs_repair_ = false;  // A wrong call in here sets it again.
  // Even where normal inputs follow, one exact call catches a small error that is always the same.
  use_integers();
  if (!history_.uses_integers) {
    use_normal_values();
    if (history_.uses_integers) {
      use_integers();
    }
  }
}

void CheckedGemm::use_integers() {
  is_exact_ = true;
  buffers_.fill_inputs(inputs());
  buffers_.reset(expected_, 1);  // The bytes after the matrix are compared too.
  buffers_.fill_answers(expected_, integers_);
  copy_output(expected_, backup_);
  call_once(output_);
  if (has_same_output(output_, 1, expected_)) {
    return;
  }
  if (const ChangedElements changed = changes_in(output_, 0);
      changed.count == 0 || changed.beyond_tolerance > 0) {
    examine(history_.calls, 1);
  } else {  // The library has its own sign of zero, or its own rounding with 16-bit types.
    copy_output(output_, expected_);
    copy_output(output_, backup_);
  }
}

void CheckedGemm::use_normal_values() {
  is_exact_ = false;
  buffers_.fill_inputs(inputs());
  call_once(expected_);
  call_once(backup_);
  if (!has_same_output(backup_, 1, expected_)) {
    vote();
  }
  check_against_eigen();
}

/// A third call decides which of two different answers is the expected one.
void CheckedGemm::vote() {
  call_once(output_);
  const bool first_agrees = has_same_output(output_, 1, expected_);
  if (first_agrees || has_same_output(output_, 1, backup_)) {
    GemmOutputs& right = first_agrees ? expected_ : backup_;
    GemmOutputs& wrong = first_agrees ? backup_ : expected_;
    copy_output(wrong, output_);
    copy_output(right, wrong);
    examine(history_.calls - (first_agrees ? 1 : 2), 1);
    return;
  }
  history_.uses_integers = true;
  for (const auto& [output, call] :
       {std::pair(&backup_, history_.calls - 1), std::pair(&output_, history_.calls)}) {
    if (ChangedElements changed = changes_in(*output, 0);
        (repeats_bits() ? changed.count : changed.beyond_tolerance) > 0) {
      count_wrong(1, {call, "wrong in many calls", std::move(changed),
                      "It repeats: three calls on the same inputs gave three different answers."});
    }
  }
}

void CheckedGemm::check_against_eigen() {
  buffers_.reset(output_, 1);
  buffers_.fill_answers(output_, normal_);
  for (std::size_t group = 0; group < normal_.size(); ++group) {
    const MatrixCopies answer = expected_[group].all();
    const Buffer from_eigen = output_[group].prefix(1);
    const Tolerance& tolerance = normal_[group].tolerance;
    if (!expected_[group].is_empty() && operands_.compare(answer, from_eigen, tolerance)) {
      history_.uses_integers = true;
      ChangedElements changed = find_changed_elements(stream_, answer, 0, from_eigen, tolerance);
      changed.count = changed.beyond_tolerance;
      changed.group = group;
      count_wrong(1, {history_.calls, "wrong in many calls", std::move(changed),
                      "It repeats: the answer of several calls is further from Eigen's than "
                      "rounding allows."});
      return;
    }
  }
}

void CheckedGemm::enqueue(std::int64_t call, GemmOutputs& outputs, std::int64_t copy) {
  gemm_.enqueue(buffers_.call_on(buffers_.input_copy_for(call, copy), outputs, copy));
}

void CheckedGemm::call_once(GemmOutputs& outputs) {
  buffers_.reset(outputs, 1);
  enqueue(history_.calls + 1, outputs, 0);
  ++history_.calls;
}

void CheckedGemm::copy_output(const GemmOutputs& source, GemmOutputs& destination) {
  for (std::size_t group = 0; group < source.size(); ++group) {
    stream_.copy(source[group].prefix(1), destination[group].buffer());
  }
}

bool CheckedGemm::has_same_output(GemmOutputs& outputs, std::int64_t copies,
                                  GemmOutputs& expected) {
  for (std::size_t group = 0; group < outputs.size(); ++group) {
    if (!outputs[group].is_empty() &&
        !operands_.has_same_bits(outputs[group].prefix(copies), expected[group].buffer())) {
      return false;
    }
  }
  return true;
}

}  // namespace gpuvet::health
