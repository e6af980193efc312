#include "conformance/layer/test_case/shrink_layer.h"

#include <numeric>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "conformance/gemm/test_case/simplifications.h"
#include "core/text/text.h"

namespace gpuvet::conformance {
namespace {

using LayerChange = std::function<void(GemmProblem&)>;

LayerTestCase with_change(LayerTestCase test, const LayerChange& change) {
  GemmProblem changed = test.problem;
  change(changed);
  test.problem = with_padding_of(test.problem, changed);
  return test;
}

/// None of these adds a matrix to A, which would overlap the others if they are interleaved.
std::vector<LayerChange> layer_feature_removals() {
  return {[](GemmProblem& p) { p.layer.placement = WeightPlacement::preferred; },
          [](GemmProblem& p) { p.layer.f32_accumulation = false; },
          [](GemmProblem& p) { p.layer.input_per_expert = false; },
          [](GemmProblem& p) {
            p.layer.experts = 0, p.layer.experts_used = 1, p.layer.input_per_expert = false;
          },
          [](GemmProblem& p) {
            p.batched = false, p.batch = p.layer.broadcast = p.layer.sequences = 1;
          },
          [](GemmProblem& p) { p.layer.sequences = 1; },
          [](GemmProblem& p) { p.batch /= std::exchange(p.layer.broadcast, 1); },
          [](GemmProblem& p) { p.transpose_a = Transpose::yes; },
          [](GemmProblem& p) { p.transpose_b = Transpose::no; }};
}

class LayerShrinker {
 public:
  LayerShrinker(const LayerTestCase& test, const LayerPredicate& fails)
      : best_(test), fails_(fails) {}

  LayerTestCase run() {
    // Shrink sizes first, which makes the rest cheap. Repeat, since each change can enable others.
    std::string before;
    while (std::exchange(before, id_of(best_)) != id_of(best_)) {
      shrink_size([](GemmProblem& p) -> auto& { return p.shape.m; });
      shrink_size([](GemmProblem& p) -> auto& { return p.shape.k; },
                  weight_format_of(best_.problem.dtype).block_elements);
      shrink_size([](GemmProblem& p) -> auto& { return p.shape.n; });
      shrink_size([](GemmProblem& p) -> auto& { return p.batch; },
                  std::lcm(best_.problem.layer.broadcast, best_.problem.layer.sequences));
      shrink_size([](GemmProblem& p) -> auto& { return p.layer.experts_used; });
      shrink_size([](GemmProblem& p) -> auto& { return p.layer.experts; });
      simplify();
    }
    return best_;
  }

 private:
  void simplify() {
    for (const LayerChange& removal : layer_feature_removals()) {
      adopt(with_change(best_, removal));
    }
    adopt({with_storage(best_.problem), best_.values, best_.is_repeated});
    adopt({best_.problem, LayerValues::exact, best_.is_repeated});
    adopt({best_.problem, best_.values, false});
    // A fault that all types share, or all quantised types, then makes one finding.
    if (!adopt(with_change(best_, [](GemmProblem& p) { p.dtype = DType::f32_weights; })) &&
        weight_format_of(best_.problem.dtype).is_quantised()) {
      adopt(with_change(best_, [](GemmProblem& p) { p.dtype = DType::q4_0; }));
    }
  }

  /// Tries a few small multiples of `unit`, and then bisects, since a finding quotes the threshold.
  void shrink_size(std::int64_t& (*size_of)(GemmProblem&), std::int64_t unit = 1) {
    const auto units = [&] { return size_of(best_.problem) / unit; };
    std::int64_t passing = 0;
    const auto try_units = [&](std::int64_t count) {
      if (!adopt(with_change(best_, [&](GemmProblem& p) { size_of(p) = count * unit; }))) {
        passing = count;
      }
    };
    for (const std::int64_t count : sizes_below(units())) {
      if (count < units()) {
        try_units(count);
      }
    }
    while (passing + 1 < units()) {
      try_units(std::midpoint(passing, units()));
    }
  }

  bool adopt(const LayerTestCase& candidate) {
    try {
      validate(candidate.problem);
    } catch (const std::invalid_argument&) {
      return false;
    }
    const std::string id = id_of(candidate);
    if (id == id_of(best_)) {
      return true;
    }
    if (spent_ > shrinking_budget || !tried_.insert(id).second) {
      return false;
    }
    spent_ += cost_of_call(candidate.problem) * rounds_of(candidate);
    if (!fails_(candidate)) {
      return false;
    }
    best_ = candidate;
    return true;
  }

  LayerTestCase best_;
  const LayerPredicate& fails_;
  std::set<std::string> tried_;
  double spent_ = 0;
};

/// Empty if the batch size does not matter.
std::string describe_batch_sizes(const LayerTestCase& shrunk, const LayerPredicate& fails) {
  const std::int64_t n = shrunk.problem.shape.n;
  const auto fails_at = [&](std::int64_t other) {
    return fails(with_change(shrunk, [=](GemmProblem& p) { p.shape.n = other; }));
  };
  if (cost_of_call(shrunk.problem) > shrinking_budget || !fails_at(n + 1)) {
    return fmt::format("n = {}", n);
  }
  // Every backend has left its matrix-vector kernels by then.
  if (const std::int64_t many = n + 64; !fails_at(many)) {
    return fmt::format("n from {} but not {}", n, many);
  }
  return n == 1 ? "" : fmt::format("n from {}", n);
}

}  // namespace

LayerTestCase shrink(const LayerTestCase& test, const LayerPredicate& fails) {
  return LayerShrinker(test, fails).run();
}

std::string describe_conditions(const LayerTestCase& shrunk, const std::string& weights_buffer,
                                const LayerPredicate& fails) {
  const GemmProblem& p = shrunk.problem;
  std::vector<std::string> conditions;
  const auto add_if = [&](bool holds, const std::string& text) {
    if (holds && !text.empty()) {
      conditions.push_back(text);
    }
  };
  // Shrinking ends at f32w if the type does not matter.
  add_if(p.dtype != DType::f32_weights, std::string(name_of(p.dtype)));
  add_if(true, describe_batch_sizes(shrunk, fails));
  add_if(p.layer.experts > 0, "experts");
  add_if(p.layer.input_per_expert, "an input for each expert");
  add_if(p.batch > 1, p.layer.broadcast > 1 ? "a broadcast batch" : "a batch");
  add_if(p.layer.sequences > 1, "four dimensions");
  add_if(!is_transposed(p.transpose_a), "transposed weights");
  add_if(is_transposed(p.transpose_b), "transposed activations");
  add_if(!has_tight_storage(p), "a strided view");
  add_if(p.layer.f32_accumulation, "f32 accumulation");
  add_if(shrunk.values == LayerValues::reals, "real values");
  add_if(shrunk.is_repeated, "repeated calls");
  add_if(!weights_buffer.empty(), "weights in " + weights_buffer);
  return join(conditions, ", ");
}

}  // namespace gpuvet::conformance
