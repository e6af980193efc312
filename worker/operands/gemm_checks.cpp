// The part of GemmBuffers that checks outputs.

#include <fmt/format.h>

#include "model/problem_id.h"
#include "worker/operands/gemm_buffers.h"

namespace gpuvet {

void GemmBuffers::require_tf32() {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    require_tf32_kernel(gemm_, site_.stream, groups_[group], inputs[group].a->buffer(),
                        inputs[group].b->buffer(), output[group].buffer());
  }
}

void GemmBuffers::fill_answers(GemmOutputs& outputs, const std::vector<PatternedGemm>& patterns) {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    if (!outputs[group].is_empty()) {
      operands_.fill(outputs[group].first(1), patterns[group].answer);
    }
  }
}

std::vector<PatternedGemm> GemmBuffers::patterns_of(const std::vector<GemmProblem>& groups,
                                                    std::uint64_t seed) const {
  const bool inexact_sums = gemm_.capabilities().inexact_sums;
  std::vector<PatternedGemm> patterns;
  patterns.reserve(groups.size());
  for (const GemmProblem& group : groups) {
    patterns.push_back(patterned_gemm(group, seed++, has_unsigned_right_, inexact_sums));
  }
  return patterns;
}

Defect GemmBuffers::check_patterned(std::uint64_t seed) {
  std::vector<GemmProblem> exact;
  std::ranges::transform(groups_, std::back_inserter(exact), with_exact_scalars);
  if (const Defect defect = check_patterned_as(exact, patterns_of(exact, seed))) {
    return exact == groups_ ? defect
                            : fmt::format("{}\nin a call with whole scalars, {}", *defect,
                                          problem_id(join_groups(exact)));
  }
  if (exact != groups_) {
    return check_patterned_as(groups_, patterns_of(groups_, seed));
  }
  if (!groups_.front().rowwise_scales) {
    return std::nullopt;
  }
  const auto with_rounding_scales = [](const GemmProblem& group, std::uint64_t group_seed,
                                       bool /*unsigned_right*/) {
    return scaled_signs_gemm(group, group_seed);
  };
  return check_patterned_as(groups_, generate(with_rounding_scales, seed));
}

Defect GemmBuffers::check_patterned_as(const std::vector<GemmProblem>& groups,
                                       const std::vector<PatternedGemm>& patterns) {
  const std::span<GemmGroup> call = first_call();
  for (std::size_t group = 0; group < groups.size(); ++group) {
    call[group].problem = groups[group];
  }
  fill_inputs(patterns, 1);
  fill_answers(expected, patterns);
  const auto call_and_compare = [&] {
    reset(output, 1);
    gemm_.enqueue(call);
    Defect defect;
    for (std::size_t group = 0; group < groups.size() && !defect; ++group) {
      defect = compare(group, output, 1, patterns[group].tolerance);
    }
    return defect;
  };
  const auto reads_separate_c = [](const GemmProblem& group) { return group.d && group.beta != 0; };
  if (Defect defect = call_and_compare();
      defect || std::ranges::none_of(groups, reads_separate_c)) {
    return defect;
  }
  // Timed calls rotate through the copies of C, so they might never reread one that was damaged.
  const Defect defect = call_and_compare();
  return defect ? *defect + "\nin a second call on the same inputs; the first may have changed C"
                : defect;
}

Defect GemmBuffers::compare(std::size_t group, GemmOutputs& outputs, std::int64_t copies,
                            const Tolerance& tolerance) {
  if (outputs[group].is_empty()) {
    return std::nullopt;
  }
  const MatrixCopies compared = outputs[group].first(copies);
  const std::optional<Mismatch> mismatch =
      operands_.compare(compared, expected[group].buffer(), tolerance);
  if (!mismatch) {
    return std::nullopt;
  }
  const MatrixView& view = compared.view;
  const std::int64_t index = mismatch->index % compared.step;
  const std::string element = describe_wrong_element(
      view, compared.number, index, outputs[group].read(site_.stream, {mismatch->index}).front(),
      expected[group].read(site_.stream, {index}).front(), tolerance, output_name(groups_[group]));
  return in_group(group, fmt::format("{}\n{} of {} elements wrong", element, mismatch->count,
                                     copies * view.rows * view.columns * view.batch));
}

Defect GemmBuffers::in_group(std::size_t group, Defect defect) const {
  return defect && groups_.size() > 1 ? fmt::format("group {}: {}", group, *defect) : defect;
}

}  // namespace gpuvet
