#include "conformance/gemm/test_case/simplifications.h"

#include "core/lists.h"

namespace gpuvet::conformance {
namespace {

using GroupChange = std::function<void(GemmProblem&)>;

Change in_group(std::size_t group, const GroupChange& change) {
  return [=](GemmTestCase& test) {
    std::vector<GemmProblem> groups = groups_of(test.problem);
    change(groups.at(group));
    test.problem = join_groups(std::move(groups));
  };
}

Change in_all_groups(const GroupChange& change) {
  return [=](GemmTestCase& test) { test.problem = with_each_group(test.problem, change); };
}

/// One alternative for each option, made by `change_for`.
Alternatives one_for_each(const auto& options, auto change_for) {
  Alternatives changes;
  std::ranges::transform(options, std::back_inserter(changes), change_for);
  return changes;
}

/// The storage for `view` that is padded, broadcast or interleaved as `old` is.
Storage storage_like(const MatrixView& old, MatrixView view) {
  const auto tight_stride = [](const MatrixView& of) {
    return of.storage.ld * std::max<std::int64_t>(of.outer_size(), 1);
  };
  const auto [ld, stride, offset] = old.storage;
  view.storage.ld = ld == 0 ? 0 : view.minimum_ld() + ld - old.minimum_ld();
  const bool starts_within_previous = old.batch > 1 && stride < matrix_extent(old);
  const std::int64_t gap = std::max<std::int64_t>(stride - tight_stride(old), 0);
  return {view.storage.ld, stride == 0              ? 0
                           : starts_within_previous ? std::min(stride, view.minimum_ld())
                           : ld == 0                ? view.minimum_ld()
                                                    : tight_stride(view) + gap};
}

void make_column_major(GemmTestCase& test) {
  if (test.problem.layout == Layout::row_major &&
      (test.placement == Placement::a_unaligned || test.placement == Placement::b_unaligned)) {
    test.placement =
        test.placement == Placement::a_unaligned ? Placement::b_unaligned : Placement::a_unaligned;
  }
  test.problem = with_each_group(test.problem, [](GemmProblem& p) { p = as_column_major(p); });
}

void use_values(GemmTestCase& test, Values values) {
  // Only patterned inputs avoid holding whole matrices on the host.
  const bool fits =
      test.values != Values::patterned || cost_of(test.problem) < shrinking_budget / 100;
  // A rounded scalar is lost precision, although integer inputs would show it too.
  const bool keeps_symptom =
      are_integers(test.values) || !are_integers(values) || sums_are_exact(test.problem, values);
  if (fits && keeps_symptom) {
    test.values = values;
  }
}

/// Drops each feature, or else replaces it by a simpler one.
std::vector<Alternatives> feature_removals() {
  const auto at_most = [](auto member, auto limit) {
    return in_all_groups([=](GemmProblem& p) { member(p) = std::min(member(p), limit); });
  };
  const auto activation = [](GemmProblem& p) -> auto& { return p.epilogue.activation; };
  const auto bias = [](GemmProblem& p) -> auto& { return p.epilogue.bias; };
  const auto batch_api = [](GemmProblem& p) -> auto& { return p.batch_api; };
  const auto without = [](bool GemmProblem::* flag) {
    return in_all_groups([=](GemmProblem& p) { p.*flag = false; });
  };
  return {{at_most(activation, Activation::none), at_most(activation, Activation::relu)},
          {at_most(bias, Bias::none), at_most(bias, Bias::shared)},
          {at_most(batch_api, BatchApi::strided), at_most(batch_api, BatchApi::pointer_array)},
          {in_all_groups([](GemmProblem& p) { p.c = std::exchange(p.d, {}).value_or(p.c); }),
           in_all_groups([](GemmProblem& p) { p.c = p.d.value_or(p.c); })},
          {without(&GemmProblem::rowwise_scales)},
          {without(&GemmProblem::fast_accumulation)},
          {without(&GemmProblem::device_scalars)},
          {without(&GemmProblem::alternate)}};
}

std::vector<Alternatives> simpler_scalars(std::size_t group) {
  const auto set_to_one_of = [&](double GemmProblem::* scalar,
                                 std::initializer_list<double> values) {
    return one_for_each(values, [&](double value) {
      return in_group(group, [=](GemmProblem& p) { p.*scalar = value; });
    });
  };
  return {set_to_one_of(&GemmProblem::alpha, {1, 2, -1}),
          set_to_one_of(&GemmProblem::beta, {0, 1, 2, -1}),
          set_to_one_of(&GemmProblem::scale_a, {1}), set_to_one_of(&GemmProblem::scale_b, {1})};
}

std::vector<Alternatives> simpler_storage(std::size_t group) {
  std::vector<Alternatives> lists{
      {in_group(group, [](GemmProblem& p) { p = with_storage(p); })},
      {in_group(group, [](GemmProblem& p) { p = with_tight_strides(p); })}};
  for (const auto transpose : {&GemmProblem::transpose_a, &GemmProblem::transpose_b}) {
    lists.push_back(one_for_each(names_of(Transpose{}), [&](const auto& named) {
      return preserving_padding(group, [=](GemmProblem& p) { p.*transpose = named.first; });
    }));
  }
  for (const auto storage : {&GemmProblem::a, &GemmProblem::b, &GemmProblem::c}) {
    lists.push_back(
        {in_group(group, [=](GemmProblem& p) { p.*storage = with_storage(p).*storage; })});
  }
  lists.push_back({in_group(group, [](GemmProblem& p) { p.d = with_storage(p).d; })});
  return lists;
}

}  // namespace

std::set<std::int64_t> sizes_below(std::int64_t size) {
  std::set<std::int64_t> sizes{1, 2, 3, 5, 6};
  for (std::int64_t tile = 4; tile < size; tile *= 2) {
    sizes.insert({tile, tile + 1, tile + size % tile});
  }
  sizes.erase(sizes.lower_bound(size), sizes.end());
  return sizes;
}

double cost_of(const GemmProblem& problem) {
  constexpr double flops_per_element = 100;
  double cost = problem.flops() / flops_per_element;
  for (const GemmProblem& group : groups_of(problem)) {
    const auto [m, n, k] = group.shape;
    cost += static_cast<double>(group.batch * (m * k + k * n + m * n));
  }
  return cost;
}

GemmProblem with_padding_of(const GemmProblem& old, GemmProblem problem) {
  problem.a = storage_like(old.view_a(), problem.view_a());
  problem.b = storage_like(old.view_b(), problem.view_b());
  problem.c = storage_like(old.view_c(), problem.view_c());
  if (problem.d) {
    problem.d = storage_like(old.view_d(), problem.view_d());
  }
  return problem;
}

Change preserving_padding(std::size_t group, const GroupChange& change) {
  return in_group(group, [=](GemmProblem& problem) {
    const GemmProblem old = problem;
    change(problem);
    problem = with_padding_of(old, problem);
  });
}

std::vector<Alternatives> simplifications(std::size_t groups) {
  std::vector<Alternatives> lists{{make_column_major}, {[](GemmTestCase& t) { t.algorithm = 1; }}};
  append_all(lists, feature_removals());
  lists.push_back({preserving_padding(0, [](GemmProblem& p) { p.batched = false, p.batch = 1; })});
  lists.push_back(one_for_each(std::array{Placement::aligned, Placement::unaligned},
                               [](Placement placement) -> Change {
                                 return [=](GemmTestCase& t) { t.placement = placement; };
                               }));
  for (std::size_t group = 0; group < groups; ++group) {
    append_all(lists, simpler_scalars(group));
  }
  lists.push_back({[](GemmTestCase& t) { use_values(t, Values::small_integers); },
                   [](GemmTestCase& t) { use_values(t, Values::one_product); }});
  lists.push_back(one_for_each(standard_types, [](DType dtype) {
    return in_all_groups([=](GemmProblem& p) { p.dtype = dtype; });
  }));
  for (std::size_t group = 0; group < groups; ++group) {
    append_all(lists, simpler_storage(group));
  }
  return lists;
}

}  // namespace gpuvet::conformance
