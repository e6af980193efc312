#include "conformance/gemm/single_problems.h"

#include <array>

#include <fmt/format.h>

#include "conformance/gemm/test_case/test_case_list.h"
#include "core/lists.h"

namespace gpuvet::conformance {
namespace {

struct Scalars {
  const char* name;
  double alpha;
  double beta;
};

constexpr Scalars plain{"", 1, 0};
constexpr Scalars scaled{"_scaled", 2, -3};
constexpr std::array special_scalars{Scalars{"_accumulate", 1, 1}, Scalars{"_negated", -1, 0},
                                     Scalars{"_alpha0", 0, 2},     Scalars{"_cleared", 0, 0},
                                     Scalars{"_untouched", 0, 1},  scaled};

/// Odd, so that only the first row or column is aligned for vector loads.
constexpr std::int64_t odd_padding = 3;

/// Single elements, vectors, outer products, and sizes on and around powers of two.
constexpr std::array<Shape, 9> quick_shapes{{{1, 1, 1},
                                             {2, 3, 4},
                                             {7, 5, 3},
                                             {1, 40, 31},
                                             {40, 1, 31},
                                             {33, 17, 1},
                                             {64, 64, 64},
                                             {65, 63, 129},
                                             {5, 3, 1031}}};
constexpr std::array<Shape, 3> padded_shapes{{{7, 5, 3}, {65, 63, 129}, {257, 131, 263}}};
constexpr std::array<Shape, 4> empty_shapes{{{0, 5, 3}, {7, 0, 3}, {7, 5, 0}, {0, 0, 0}}};
/// Large enough for the blocked, threaded and packed paths of most libraries.
constexpr std::array<Shape, 4> full_shapes{
    {{512, 512, 512}, {1025, 1023, 1027}, {2049, 33, 515}, {33, 2049, 515}}};

GemmCase make_case(GemmProblem problem, Shape shape, Scalars scalars, std::int64_t padding = 0) {
  problem.shape = shape;
  problem.alpha = scalars.alpha;
  problem.beta = scalars.beta;
  return {{fmt::format("{}{}{}", to_string(problem), scalars.name, padding > 0 ? "_padded" : "")},
          with_storage(problem, padding)};
}

}  // namespace

std::vector<GemmProblem> all_variants() {
  std::vector<GemmProblem> variants;
  for (const DType dtype : {DType::f32, DType::f64}) {
    append_all(variants, TestCaseList(dtype, 0).variants());
  }
  return variants;
}

std::vector<GemmCase> gemm_cases(Tier tier) {
  std::vector<GemmCase> cases;
  for (const GemmProblem& variant : all_variants()) {
    for (const Shape shape : quick_shapes) {
      cases.push_back(make_case(variant, shape, plain));
    }
    for (const Shape shape : padded_shapes) {
      cases.push_back(make_case(variant, shape, scaled, odd_padding));
    }
    cases.push_back(make_case(variant, {17, 33, 9}, plain, odd_padding));
    for (const Scalars scalars : special_scalars) {
      cases.push_back(make_case(variant, {17, 33, 9}, scalars));
    }
    for (const Shape shape :
         tier == Tier::full ? std::span<const Shape>(full_shapes) : std::span<const Shape>()) {
      cases.push_back(make_case(variant, shape, scaled));
    }
  }
  return cases;
}

std::vector<GemmCase> empty_cases() {
  std::vector<GemmCase> cases;
  for (GemmProblem variant : all_variants()) {
    for (const Shape shape : empty_shapes) {
      cases.push_back(make_case(variant, shape, scaled));
    }
    cases.push_back(make_case(variant, {7, 5, 0}, plain));
    variant.batched = true;
    variant.batch = 0;
    cases.push_back(make_case(variant, {9, 5, 13}, scaled, odd_padding));
  }
  return cases;
}

std::vector<GemmCase> batched_cases(Tier tier) {
  std::vector<GemmCase> cases;
  for (GemmProblem variant : all_variants()) {
    variant.batched = true;
    for (const std::int64_t batch : {1, 2, 7}) {
      variant.batch = batch;
      cases.push_back(make_case(variant, {9, 5, 13}, scaled, odd_padding));
    }
    variant.batch = 33;
    cases.push_back(make_case(variant, {16, 16, 16}, plain));
    if (tier == Tier::full) {
      cases.push_back(make_case(variant, {129, 127, 65}, scaled, odd_padding));
      variant.batch = 1025;
      cases.push_back(make_case(variant, {8, 7, 9}, plain));
    }
  }
  return cases;
}

}  // namespace gpuvet::conformance
