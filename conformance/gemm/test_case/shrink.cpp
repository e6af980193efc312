#include "conformance/gemm/test_case/shrink.h"

#include <set>

#include "core/text/text.h"

namespace gpuvet::conformance {
namespace {

using Change = std::function<void(Trial&)>;

constexpr std::array stored_operands{&GemmProblem::a, &GemmProblem::b, &GemmProblem::c};

/// Counted and not timed, so that a failure shrinks the same way on every machine.
constexpr double shrinking_budget = 2e8;

double cost_of(const GemmProblem& problem) {
  constexpr double flops_per_element = 100;
  const auto [m, n, k] = problem.shape;
  return static_cast<double>(problem.batch * (m * k + k * n + m * n)) +
         problem.flops() / flops_per_element;
}

/// Applies a change of size or form, and keeps each operand's padding.
Change keeping_padding(const std::function<void(GemmProblem&)>& change) {
  return [=](Trial& trial) {
    const GemmProblem old = trial.problem;
    GemmProblem& problem = trial.problem;
    change(problem);
    problem = with_storage(problem);
    for (const auto storage : stored_operands) {
      (problem.*storage).ld += (old.*storage).ld - (with_storage(old).*storage).ld;
    }
    problem = with_tight_strides(problem);
    for (const auto storage : stored_operands) {
      const std::int64_t stride = (old.*storage).batch_stride;
      (problem.*storage).batch_stride =
          stride == 0 ? 0
                      : (problem.*storage).batch_stride +
                            std::max<std::int64_t>(
                                stride - (with_tight_strides(old).*storage).batch_stride, 0);
    }
  };
}

void make_column_major(Trial& trial) {
  if (trial.problem.layout == Layout::row_major &&
      (trial.placement == Placement::a_unaligned || trial.placement == Placement::b_unaligned)) {
    trial.placement =
        trial.placement == Placement::a_unaligned ? Placement::b_unaligned : Placement::a_unaligned;
  }
  trial.problem = as_column_major(trial.problem);
}

/// Each list is tried in order, up to the first change that keeps the failure or changes nothing.
std::vector<std::vector<Change>> simplifications() {
  const auto each = [](const auto& options, auto apply) {
    std::vector<Change> changes;
    changes.reserve(options.size());
    for (const auto& option : options) {
      changes.emplace_back([=](Trial& trial) { apply(trial, option); });
    }
    return changes;
  };
  std::vector<std::vector<Change>> lists{
      {make_column_major},
      {[](Trial& t) { t.algorithm = 1; }},
      {[](Trial& t) { t.problem.alternate = false; }},
      {keeping_padding([](GemmProblem& p) { p.batched = false, p.batch = 1; })},
      each(std::array{Placement::aligned, Placement::unaligned},
           [](Trial& t, Placement placement) { t.placement = placement; }),
      each(std::array{1.0, 2.0, -1.0}, [](Trial& t, double alpha) { t.problem.alpha = alpha; }),
      each(std::array{0.0, 1.0, 2.0, -1.0}, [](Trial& t, double beta) { t.problem.beta = beta; }),
      {[](Trial& t) { t.problem.scale_a = 1; }},
      {[](Trial& t) { t.problem.scale_b = 1; }},
      each(std::array{Values::small_integers, Values::one_product},
           [](Trial& t, Values values) {
             // The other checks hold whole matrices on the host.
             if (t.values != Values::patterned || cost_of(t.problem) < shrinking_budget / 100) {
               t.values = values;
             }
           }),
      each(names_of(DType{}), [](Trial& t, const auto& dtype) { t.problem.dtype = dtype.first; }),
      {[](Trial& t) { t.problem = with_storage(t.problem); }},
      {[](Trial& t) { t.problem = with_tight_strides(t.problem); }}};
  for (const auto transpose : {&GemmProblem::transpose_a, &GemmProblem::transpose_b}) {
    lists.push_back(each(names_of(Transpose{}), [=](Trial& t, const auto& named) {
      keeping_padding([&](GemmProblem& p) { p.*transpose = named.first; })(t);
    }));
  }
  for (const auto storage : stored_operands) {
    lists.push_back({[=](Trial& t) { t.problem.*storage = with_storage(t.problem).*storage; }});
  }
  return lists;
}

/// Small ones, those around powers of two, and those that leave the same part of a tile.
std::set<std::int64_t> sizes_below(std::int64_t size) {
  std::set<std::int64_t> sizes{1, 2, 3, 5, 6};
  for (std::int64_t tile = 4; tile < size; tile *= 2) {
    sizes.insert({tile, tile + 1, tile + size % tile});
  }
  sizes.erase(sizes.lower_bound(size), sizes.end());
  return sizes;
}

bool has_scales(const GemmProblem& problem) {
  return problem.scale_a != 1 || problem.scale_b != 1;
}

bool makes_sense(const Trial& trial) {
  return objection_to(trial).empty() &&
         (is_fp8(trial.problem.dtype) || !has_scales(trial.problem)) &&
         (are_integers(trial.values) ? sums_are_exact(trial.problem, trial.values)
                                     : trial.problem.dtype != DType::int8);
}

class Shrinker {
 public:
  Shrinker(const Trial& trial, const std::function<bool(const Trial&)>& fails)
      : best_(trial), fails_(fails) {}

  Trial run() {
    // Sizes go first, which makes the rest cheap. Each kind of change can open the way for the
    // other.
    Trial before;
    do {
      before = best_;
      shrink_size([](GemmProblem& p) -> auto& { return p.batch; });
      shrink_size([](GemmProblem& p) -> auto& { return p.shape.k; });
      shrink_size([](GemmProblem& p) -> auto& { return p.shape.n; });
      shrink_size([](GemmProblem& p) -> auto& { return p.shape.m; });
      for (const std::vector<Change>& list : simplifications()) {
        std::ignore =
            std::ranges::find_if(list, [&](const Change& change) { return adopt(change); });
      }
    } while (best_ != before && spent_ < shrinking_budget);
    return best_;
  }

 private:
  bool adopt(const Change& change) {
    Trial candidate = best_;
    change(candidate);
    if (id_of(candidate) == id_of(best_)) {
      return true;
    }
    spent_ += cost_of(candidate.problem);
    if (!makes_sense(candidate) || !fails_(candidate)) {
      return false;
    }
    best_ = candidate;
    return true;
  }

  void shrink_size(std::int64_t& (*size_of)(GemmProblem&)) {
    for (const std::int64_t size : sizes_below(size_of(best_.problem))) {
      if (spent_ > shrinking_budget ||
          adopt(keeping_padding([&](GemmProblem& p) { size_of(p) = size; }))) {
        return;
      }
    }
  }

  Trial best_;
  const std::function<bool(const Trial&)>& fails_;
  double spent_ = 0;
};

}  // namespace

Trial shrink(Trial trial, const std::function<bool(const Trial&)>& fails) {
  return Shrinker(trial, fails).run();
}

std::string describe_conditions(const Trial& trial) {
  const GemmProblem& p = trial.problem;
  std::vector<std::string> conditions;
  const auto add_if = [&](bool holds, std::string_view words) {
    if (holds) {
      conditions.emplace_back(words);
    }
  };
  add_if(p.dtype != DType::f32, name_of(p.dtype));
  add_if(p.layout == Layout::row_major, "row-major");
  add_if(p.transpose_a != Transpose::no, "transa " + std::string(name_of(p.transpose_a)));
  add_if(p.transpose_b != Transpose::no, "transb " + std::string(name_of(p.transpose_b)));
  add_if(p.batched, "a batch");
  add_if(p.shape.k == 0, "k = 0");
  add_if(p.alpha != 1 && trial.values != Values::unread,
         p.alpha == 0 ? "alpha = 0" : "alpha other than 1");
  add_if(has_scales(p), "a scale other than 1");
  add_if(p.beta != 0, "beta other than 0");
  add_if(with_tight_strides(p) != with_storage(p), "a longer leading dimension");
  add_if(p.batch > 1 && p != with_tight_strides(p), "another batch stride");
  add_if(trial.placement != Placement::aligned && trial.placement < Placement::at_start,
         "an unaligned operand");
  add_if(trial.placement == Placement::shared, "A and B in the same memory");
  add_if(trial.values == Values::zero_lines, "rows and columns of zeros");
  add_if(trial.algorithm != 1, "an algorithm other than the first");
  add_if(p.alternate, "the second interface");
  return join(conditions, ", ");
}

}  // namespace gpuvet::conformance
