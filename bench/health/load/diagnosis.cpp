// The part of CheckedGemm that finds out why an output differs from the expected answer.

#include <utility>

#include <fmt/format.h>

#include "bench/health/load/checked_gemm.h"

namespace gpuvet::health {

void CheckedGemm::examine(std::int64_t first_call, std::int64_t calls) {
  std::int64_t wrong_calls = 0;
  std::int64_t first_wrong_copy = 0;
  ChangedElements first_changed;
  bool any_changed = false;
  for (std::int64_t copy = 0; copy < calls; ++copy) {
    ChangedElements changed = changes_in(output_, copy);
    any_changed = any_changed || changed.count > 0;
    if (is_wrong(changed) && wrong_calls++ == 0) {
      first_wrong_copy = copy;
      first_changed = std::move(changed);
    }
  }
  if (!any_changed) {
    count_wrong(1, {first_call,
                    "an output read differently twice",
                    {},
                    "The comparison on the device found a difference, but a download did not."});
  } else if (wrong_calls > 0) {
    if (std::optional<WrongCall> wrong =
            diagnose(first_call + first_wrong_copy, first_wrong_copy, std::move(first_changed))) {
      count_wrong(wrong_calls, std::move(*wrong));
    } else {
      history_.uses_integers = needs_repair_ = true;
    }
  } else {
    history_.varies_on_integers = true;
  }
}

std::optional<WrongCall> CheckedGemm::diagnose(std::int64_t call, std::int64_t copy,
                                               ChangedElements changed) {
  const bool may_be_rounding = changed.beyond_tolerance == 0 && !repeats_bits();
  WrongCall wrong{.call = call, .changed = std::move(changed)};
  if (history_.first_wrong && !may_be_rounding) {  // Later ones are only counted.
    return wrong;
  }
  if (!has_same_output(backup_, 1, expected_)) {
    wrong.cause = "the expected answer changed in memory";
    wrong.diagnosis = "The two copies of the expected answer in the device's memory now differ.";
    return wrong;
  }
  if (const std::string input = find_changed_input(call, copy); !input.empty()) {
    wrong.cause = "an input changed in memory";
    wrong.diagnosis = fmt::format("The input {} no longer holds what was written.", input);
    return wrong;
  }
  const int repeats = may_be_rounding ? 16 : 4;
  int wrong_repeats = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    buffers_.reset(output_, copy + 1);
    enqueue(call, output_, copy);
    const ChangedElements again = changes_in(output_, copy);
    if (may_be_rounding && again.count > 0 && again.beyond_tolerance == 0) {
      return std::nullopt;
    }
    wrong_repeats += is_wrong(again) ? 1 : 0;
  }
  wrong.cause = wrong_repeats > 0 ? "wrong in many calls" : "wrong in a rare call";
  wrong.diagnosis = fmt::format(
      "It {}: {} of {} more calls on the same buffers were wrong. The inputs and the expected "
      "answer are intact.",
      wrong_repeats > 0 ? "repeats" : "does not repeat", wrong_repeats, repeats);
  return wrong;
}

std::string CheckedGemm::find_changed_input(std::int64_t call, std::int64_t copy) {
  const std::int64_t input_copy = buffers_.input_copy_for(call, copy);
  std::string changed;
  const auto check = [&](const char* name, MatrixRing& ring, const Generator& generator) {
    if (changed.empty() &&
        !holds_generated(stream_, ring.all(), input_copy % ring.count(), generator)) {
      changed = name;
    }
  };
  for (std::size_t group = 0; group < inputs().size(); ++group) {
    buffers_.inputs[group].for_each(inputs()[group], check);
  }
  return changed;
}

ChangedElements CheckedGemm::changes_in(GemmOutputs& outputs, std::int64_t copy) {
  ChangedElements all;
  for (std::size_t group = 0; group < outputs.size(); ++group) {
    // With normal inputs, both answers may be a whole tolerance from Eigen's.
    const Tolerance& tolerance = inputs()[group].tolerance;
    ChangedElements changed =
        find_changed_elements(stream_, outputs[group].all(), copy, expected_[group].buffer(),
                              is_exact_ ? tolerance : tolerance.doubled());
    if (all.count == 0 || (all.beyond_tolerance == 0 && changed.beyond_tolerance > 0)) {
      all.first_few = std::move(changed.first_few);
      all.group = group;
    }
    all.count += changed.count;
    all.beyond_tolerance += changed.beyond_tolerance;
  }
  return all;
}

bool CheckedGemm::repeats_bits() const {
  // Integers hide a new order of summation in most calls, so it takes many more to rule one out.
  if (is_exact_) {
    return !history_.varies_on_integers && history_.identical_calls >= 1000;
  }
  return !gemm_.capabilities().reproducibility_source.empty() || history_.identical_calls >= 8;
}

/// With integers, the tolerance admits only the sign of a zero, the rounding of a sum that is large
/// for a 16-bit C, and RDNA 3's inexact sums.
bool CheckedGemm::is_wrong(const ChangedElements& changed) const {
  return (is_exact_ && !repeats_bits() ? changed.beyond_tolerance : changed.count) > 0;
}

void CheckedGemm::count_wrong(std::int64_t calls, WrongCall first) {
  history_.wrong_calls += calls;
  needs_repair_ = true;
  if (!history_.first_wrong) {
    history_.first_wrong = std::move(first);
  }
}

}  // namespace gpuvet::health
