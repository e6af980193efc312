#pragma once

// A GEMM library with every feature, in plain loops that share no formula with reference/.

#include <cmath>
#include <cstring>

#include "loaders/api/gemm.h"
#include "reference/host_array.h"
#include "tests/support/rdna3_dot2.h"

namespace gpuvet::test {

enum class Bug {
  none,
  drops_one_product,  // In the last element of the last group.
  ignores_bias,
  bias_on_other_axis,
  first_bias_for_all,
  ignores_c,
  c_with_storage_of_d,
  ignores_activation,
  relu_for_gelu,
  sigmoid_for_gelu,
  bias_after_activation,
  first_scale_for_all,
  scale_of_next_row,
  alpha_in_bf16,
  writes_c_too,
  writes_bias,
  writes_scales,
  writes_past_output,
  reads_past_bias,
};

class PlainLibrary final : public Gemm {
 public:
  Bug bug = Bug::none;
  /// Allowed behaviour: alpha scales each piece of a sum, and each step of the epilogue is stored.
  bool rounds_often = false;
  /// Allowed behaviour: GELU is the exact function, not its tanh approximation.
  bool uses_erf = false;
  /// Allowed behaviour, if `declares_inexact_sums`: 16-bit products are added as on RDNA 3.
  bool adds_like_rdna3 = false;
  bool declares_inexact_sums = false;

  GemmCapabilities capabilities() const override {
    GemmCapabilities all{.types = {}, .inexact_sums = declares_inexact_sums};
    for (const auto& named : names_of(DType{})) {
      if (!is_weight_type(named.first)) {
        all.types.push_back(named.first);
      }
    }
    for (const auto& named : names_of(GemmFeature{})) {
      all.features.push_back(named.first);
    }
    return all;
  }

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) override {
    enqueue_grouped(std::array{GemmGroup{problem, operands}});
  }

 private:
  struct Element {
    std::int64_t batch_index, row, column;
  };

  static double load(const Buffer& buffer, Number number, std::int64_t index) {
    return ArrayView{number,
                     {static_cast<const std::byte*>(buffer.handle()), buffer.size()}}[index];
  }
  static HostArray converted(Number number, double value) {
    HostArray element(number, 1);
    element.set(0, value);
    return element;
  }
  static void store(const Buffer& buffer, Number number, std::int64_t index, double value) {
    const std::size_t width = format_of(number).bytes;
    std::memcpy(static_cast<std::byte*>(buffer.handle()) + index * width,
                converted(number, value).bytes().data(), width);
  }

  void enqueue_grouped(GemmCall call) override {
    for (const GemmGroup& group : call) {
      in_column_major(group.problem, group.operands,
                      [&](const GemmProblem& p, const GemmOperands& o) {
                        multiply(p, o, &group == &call.back());
                      });
    }
  }

  void multiply(const GemmProblem& p, const GemmOperands& o, bool is_last_group) const {
    const Number number = output_of(p.dtype);
    const Buffer& output = p.d ? *o.d : o.c;
    for (std::int64_t i = 0; i < p.batch * p.shape.m * p.shape.n; ++i) {
      const Element at{i / p.shape.m / p.shape.n, i % p.shape.m, i / p.shape.m % p.shape.n};
      const std::int64_t index = p.view_d().index(at.batch_index, at.row, at.column);
      const bool is_short =
          bug == Bug::drops_one_product && is_last_group && index + 1 == p.view_d().extent();
      store(output, number, index,
            epilogue(p, o, at, scaled_sum(p, o, at, p.shape.k - (is_short ? 1 : 0))));
    }
    if (bug == Bug::writes_past_output) {
      store(output, number, p.view_d().extent(), 1);
    } else if (bug == Bug::writes_c_too && p.d) {
      store(o.c, number, p.c.offset, 99);
    } else if (bug == Bug::writes_bias && o.bias != nullptr) {
      store(*o.bias, number, 2, 99);
    } else if (bug == Bug::writes_scales && o.scales_b != nullptr) {
      store(*o.scales_b, Number::f32, p.shape.n, 99);
    }
  }

  std::int64_t scale_row(const GemmProblem& p, Element at) const {
    return bug == Bug::first_scale_for_all ? 0
           : bug == Bug::scale_of_next_row ? (at.row + 1) % p.shape.m
                                           : at.row;
  }

  double scaled_sum(const GemmProblem& p, const GemmOperands& o, Element at, std::int64_t k) const {
    const auto rounded = [&](double value) { return round_scalar(p.dtype, value); };
    double alpha = bug == Bug::alpha_in_bf16 ? converted(Number::bf16, p.alpha)[0] : p.alpha;
    alpha = rounded(rounded(rounded(alpha) * rounded(p.scale_a)) * rounded(p.scale_b));
    if (p.rowwise_scales) {
      alpha = rounded(rounded(alpha * load(*o.scales_a, Number::f32, scale_row(p, at))) *
                      load(*o.scales_b, Number::f32, at.column));
    }
    const MatrixView a = p.view_a();
    const MatrixView b = p.view_b();
    MatrixView c = p.view_c();
    c.storage.ld = bug == Bug::c_with_storage_of_d ? p.view_d().storage.ld : c.storage.ld;
    double total =
        p.beta == 0 || bug == Bug::ignores_c
            ? 0
            : rounded(rounded(p.beta) *
                      load(o.c, output_of(p.dtype), c.index(at.batch_index, at.row, at.column)));
    const bool uses_dot2 = adds_like_rdna3 && format_of(input_of(p.dtype)).bytes == 2;
    const std::int64_t piece = !rounds_often ? k : is_f32_or_f64(p.dtype) ? 1 : 8;
    for (std::int64_t first = 0; first < k && alpha != 0; first += piece) {
      const std::int64_t end = std::min(first + piece, k);
      const auto factors = [&](std::int64_t i) {
        return i == end ? Factors{}
                        : Factors{load(o.a, input_of(p.dtype), a.index(at.batch_index, at.row, i)),
                                  load(o.b, right_input_of(p.dtype),
                                       b.index(at.batch_index, i, at.column))};
      };
      double sum = 0;
      for (std::int64_t i = first; i < end; i += uses_dot2 ? 2 : 1) {
        const Factors next = factors(i);
        sum = rounded(uses_dot2 ? rdna3_dot2(sum, next, factors(i + 1)) : sum + next.a * next.b);
      }
      total = rounded(total + rounded(alpha * sum));
    }
    return total;
  }

  double epilogue(const GemmProblem& p, const GemmOperands& o, Element at, double x) const {
    const Number number = output_of(p.dtype);
    const auto step = [&](double value) {
      return rounds_often ? converted(number, value)[0] : round_scalar(p.dtype, value);
    };
    const bool has_own_bias = p.epilogue.bias == Bias::per_batch && bug != Bug::first_bias_for_all;
    const std::int64_t index = (has_own_bias ? at.batch_index * p.shape.m : 0) +
                               (bug == Bug::bias_on_other_axis ? at.column % p.shape.m : at.row) +
                               (bug == Bug::reads_past_bias ? 1 : 0);
    const double bias =
        o.bias == nullptr || bug == Bug::ignores_bias ? 0 : load(*o.bias, number, index);
    return bug == Bug::bias_after_activation
               ? activated(p.epilogue.activation, x) + bias
               : activated(p.epilogue.activation, step(step(x) + bias));
  }

  double activated(Activation activation, double x) const {
    if (activation == Activation::none || bug == Bug::ignores_activation) {
      return x;
    }
    if (activation == Activation::relu || bug == Bug::relu_for_gelu) {
      return x < 0 ? 0 : x;
    }
    if (uses_erf) {
      return x * std::erfc(-x / std::sqrt(2.0)) / 2;
    }
    return x / (1 + std::exp(bug == Bug::sigmoid_for_gelu
                                 ? -1.702 * x
                                 : -1.5957691216 * x - 0.0713548163 * x * x * x));
  }
};

}  // namespace gpuvet::test
