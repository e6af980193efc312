#pragma once

#include <span>
#include <vector>

#include "conformance/gemm/test_case/trial.h"

namespace gpuvet::conformance {

/// All that a trial has besides its form and its shape.
enum class Style {
  plain,   // alpha = 1, beta = 0, no padding.
  scaled,  // alpha = 2, beta = -3, and lines aligned for the widest loads.
  varied,  // At random: scalars, padding, alignment, spelling, interface, and small batches.
};

/// Builds the trials of one type.
class TrialList {
 public:
  /// With `mostly_tn`, most trials are made TN, with lines of whole 16 bytes.
  TrialList(DType dtype, std::uint64_t seed, bool mostly_tn = false);

  DType dtype() const { return forms_.front().dtype; }
  /// Both layouts with each pair of N and T.
  const std::vector<GemmProblem>& forms() const { return forms_; }
  /// These go round, so that any few in a row differ.
  const GemmProblem& next_form() { return forms_[forms_used_++ * 3 % forms_.size()]; }
  Style next_style() { return static_cast<Style>(styles_used_++ % 3); }

  /// A batch of 0 means no batch. The reference lasts until the next call.
  Trial& add(GemmProblem form, Shape shape, Style style, std::int64_t batch = 0);

  /// Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % (high - low + 1));
  }
  template <class T>
  T one_of(std::initializer_list<T> options) {
    return options.begin()[random_() % options.size()];
  }
  std::vector<std::int64_t> shuffled(std::vector<std::int64_t> sizes);

  std::vector<Trial>& trials() { return trials_; }

 private:
  void vary(Trial& trial);

  Random random_;
  bool mostly_tn_;
  std::vector<GemmProblem> forms_;
  std::size_t forms_used_ = 0;
  std::size_t styles_used_ = 0;
  std::vector<Trial> trials_;
};

/// From `low` to `high`: each plausible tile or block size, one less, and one more.
std::vector<std::int64_t> edge_sizes(std::int64_t low, std::int64_t high);

/// With m, n or k, by `axis`, set to `size`.
Shape with_size(Shape shape, int axis, std::int64_t size);

}  // namespace gpuvet::conformance
