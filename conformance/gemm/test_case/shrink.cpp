#include "conformance/gemm/test_case/shrink.h"

#include <stdexcept>

#include "conformance/gemm/test_case/simplifications.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "reference/error_bound.h"

namespace gpuvet::conformance {
namespace {

bool is_valid(const GemmTestCase& test) {
  try {
    validate(test.problem);
  } catch (const std::invalid_argument&) {
    return false;
  }
  return incompatibility(test).empty() && is_conclusive(test.problem, test.values);
}

class Shrinker {
 public:
  Shrinker(const GemmTestCase& test, const std::function<bool(const GemmTestCase&)>& fails)
      : best_(test), fails_(fails) {}

  GemmTestCase run() {
    // Shrink sizes first, which makes the rest cheap. Repeat, since each change can enable others.
    GemmTestCase before;
    do {
      before = best_;
      drop_groups();
      for (std::size_t group = 0; group < group_count(); ++group) {
        shrink_size(group, [](GemmProblem& p) -> auto& { return p.batch; });
        shrink_size(group, [](GemmProblem& p) -> auto& { return p.shape.k; });
        shrink_size(group, [](GemmProblem& p) -> auto& { return p.shape.n; });
        shrink_size(group, [](GemmProblem& p) -> auto& { return p.shape.m; });
      }
      for (const Alternatives& list : simplifications(group_count())) {
        std::ignore =
            std::ranges::find_if(list, [&](const Change& change) { return adopt(change); });
      }
    } while (best_ != before && spent_ < shrinking_budget);
    return best_;
  }

 private:
  bool adopt(const Change& change) {
    GemmTestCase candidate = best_;
    change(candidate);
    if (id_of(candidate) == id_of(best_)) {
      return true;
    }
    spent_ += cost_of(candidate.problem);
    if (!is_valid(candidate) || !fails_(candidate)) {
      return false;
    }
    best_ = candidate;
    return true;
  }

  std::size_t group_count() const { return best_.problem.later_groups.size() + 1; }

  void drop_groups() {
    for (std::size_t group = group_count(); group-- > 0 && group_count() > 1;) {
      adopt([&](GemmTestCase& test) {
        std::vector<GemmProblem> groups = groups_of(test.problem);
        groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(group));
        test.problem = join_groups(std::move(groups));
      });
    }
  }

  void shrink_size(std::size_t group, std::int64_t& (*size_of)(GemmProblem&)) {
    GemmProblem problem = groups_of(best_.problem)[group];
    for (const std::int64_t size : sizes_below(size_of(problem))) {
      if (spent_ > shrinking_budget ||
          adopt(preserving_padding(group, [&](GemmProblem& p) { size_of(p) = size; }))) {
        return;
      }
    }
  }

  GemmTestCase best_;
  const std::function<bool(const GemmTestCase&)>& fails_;
  double spent_ = 0;
};

/// Adds the conditions of `p`, which is one of the test case's groups.
void add_conditions(const GemmProblem& p, const GemmTestCase& test,
                    std::vector<std::string>& conditions) {
  const auto add_if = [&](bool holds, std::string_view text) {
    if (holds) {
      append_new(conditions, std::string(text));
    }
  };
  const auto is_padded = [](const MatrixView& view) { return view.storage.ld > view.minimum_ld(); };
  add_if(p.dtype != DType::f32, name_of(p.dtype));
  add_if(p.layout == Layout::row_major, "row-major");
  add_if(p.transpose_a != Transpose::no, "transa " + std::string(name_of(p.transpose_a)));
  add_if(p.transpose_b != Transpose::no, "transb " + std::string(name_of(p.transpose_b)));
  add_if(p.batched && p.batch_api == BatchApi::strided, "a batch");
  add_if(p.batch_api == BatchApi::pointer_array, "a pointer-array batch");
  add_if(p.batch_api == BatchApi::grouped, "a grouped batch");
  add_if(!test.problem.later_groups.empty(), "several groups");
  add_if(p.shape.k == 0, "k = 0");
  add_if(p.alpha != 1 && test.values != Values::unread,
         p.alpha == 0 ? "alpha = 0" : "alpha other than 1");
  add_if(p.scale_a != 1 || p.scale_b != 1, "a scale other than 1");
  add_if(p.rowwise_scales, "row-wise scales");
  add_if(p.fast_accumulation, "fast accumulation");
  add_if(p.beta != 0, "beta other than 0");
  add_if(p.device_scalars, "alpha and beta in device memory");
  add_if(p.d.has_value(), p.c.ld == 0 ? "a broadcast C" : "D apart from C");
  add_if(p.epilogue.bias == Bias::shared, "a bias");
  add_if(p.epilogue.bias == Bias::per_batch, "a bias for each matrix");
  add_if(p.epilogue.activation == Activation::relu, "ReLU");
  add_if(p.epilogue.activation == Activation::gelu, "GELU");
  add_if(std::ranges::any_of(std::array{p.view_a(), p.view_b(), p.view_c(), p.view_d()}, is_padded),
         "a longer leading dimension");
  add_if(p.batch > 1 && p != with_tight_strides(p), "another batch stride");
  add_if(test.placement != Placement::aligned && test.placement < Placement::at_start,
         "an unaligned operand");
  add_if(test.placement == Placement::shared, "A and B in the same memory");
  add_if(test.values == Values::zero_lines, "rows and columns of zeros");
  add_if(test.algorithm != 1, "an algorithm other than the first");
  add_if(p.alternate, "the second interface");
}

}  // namespace

GemmTestCase shrink(const GemmTestCase& test,
                    const std::function<bool(const GemmTestCase&)>& fails) {
  return Shrinker(test, fails).run();
}

std::string describe_conditions(const GemmTestCase& test) {
  std::vector<std::string> conditions;
  for (const GemmProblem& group : groups_of(test.problem)) {
    add_conditions(group, test, conditions);
  }
  return join(conditions, ", ");
}

}  // namespace gpuvet::conformance
