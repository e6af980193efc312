#include "bench/workloads/shape_sets.h"

#include <set>

#include "model/problem_id.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

const DeviceStack gpu_device_stack{.device = {.kind = DeviceKind::gpu}};

std::set<std::string> ids_of(const GemmChoice& choice,
                             const DeviceStack& device_stack = gpu_device_stack,
                             const std::vector<DType>& supported = {DType::f32, DType::f16,
                                                                    DType::bf16},
                             const Target& target = {}) {
  std::set<std::string> ids;
  for (const GemmProblem& problem :
       bench::select_problems(choice, device_stack, target, supported)) {
    EXPECT_EQ(parse_problem(problem_id(problem)), problem);
    EXPECT_TRUE(ids.insert(problem_id(problem)).second);
  }
  EXPECT_FALSE(ids.empty());
  return ids;
}

TEST(ShapeSets, AGpuGetsThreeTypesOverTheLlmAndSquareSets) {
  const std::set<std::string> named = ids_of(
      {.sets = {ShapeSet::llm, ShapeSet::square}, .dtypes = {DType::bf16, DType::f16, DType::f32}});
  EXPECT_EQ(named.size(), 72);
  EXPECT_TRUE(std::ranges::includes(ids_of({}), named));
  EXPECT_EQ(ids_of({}).size(), 81);
  EXPECT_EQ(ids_of({}, {{.kind = DeviceKind::gpu, .architecture = "sm_75"}}).size(), 54);
  EXPECT_EQ(ids_of({}, {{.kind = DeviceKind::gpu, .architecture = "sm_100"}}).size(), 81);
  EXPECT_TRUE(ids_of({}).contains("bf16_col_TN_28672x1x4096"));
  EXPECT_EQ(ids_of({}, gpu_device_stack, {DType::f32}).size(), 27);
  EXPECT_EQ(ids_of({}, DeviceStack{}), ids_of({.sets = {ShapeSet::cpu}}));
}

TEST(ShapeSets, AnLtLibraryGetsOneTypeAndOurOwnGemmNoLayers) {
  const std::vector types{DType::f32, DType::f16, DType::bf16};
  const DeviceStack turing{{.kind = DeviceKind::gpu, .architecture = "sm_75"}};
  EXPECT_EQ(ids_of({}, gpu_device_stack, types, {.is_lt = true}),
            ids_of({.dtypes = {DType::bf16}}));
  EXPECT_EQ(ids_of({}, turing, types, {.is_lt = true}), ids_of({.dtypes = {DType::f16}}));
  EXPECT_EQ(ids_of({.dtypes = types}, gpu_device_stack, types, {.is_lt = true}), ids_of({}));
  EXPECT_EQ(ids_of({}, gpu_device_stack, {DType::f32}, {.own_kernels = true}).size(), 9);
}

TEST(ShapeSets, EachDefaultHasTheKnownSlowPaths) {
  for (const DeviceStack& device_stack :
       {gpu_device_stack, DeviceStack{},
        DeviceStack{gpu_device_stack.device, {.simulated = true}}}) {
    const auto has = [problems = bench::select_problems({}, device_stack, {.own_kernels = true},
                                                        {DType::f32})](auto trait) {
      return std::ranges::any_of(problems, trait);
    };
    EXPECT_TRUE(has([](const GemmProblem& p) { return p.shape.m == 1; }));
    EXPECT_TRUE(has([](const GemmProblem& p) { return p.shape.m % 16 == 8; }));
    EXPECT_TRUE(has([](const GemmProblem& p) { return p.batch > 1 && p.shape.n == 1; }));
  }
}

TEST(ShapeSets, Int8IsTimedAsTnUnlessALayoutIsGiven) {
  GemmChoice choice{.problems = {with_storage({.shape = {16, 16, 16}})}, .dtypes = {DType::int8}};
  EXPECT_EQ(ids_of(choice), std::set<std::string>{"int8_col_TN_16x16x16"});
  choice.arrangements = {{}};
  EXPECT_EQ(ids_of(choice), std::set<std::string>{"int8_col_NN_16x16x16"});
}

TEST(ShapeSets, CombinedSetsHaveNoDuplicates) {
  GemmChoice choice{.sets = {}};
  for (const auto& [set, name] : names_of(ShapeSet{})) {
    choice.sets.push_back(set);
    EXPECT_GE(ids_of({.sets = {set}}).size(), 4) << name;
  }
  EXPECT_TRUE(ids_of(choice).contains("f32_col_TN_512x512x128_batch32"));
}

TEST(ShapeSets, ChangingTheLayoutResetsLeadingDimensions) {
  EXPECT_EQ(ids_of({.problems = {parse_problem("f16_col_NN_8x4x16_lda9")},
                    .arrangements = {{}, {.transpose_a = Transpose::yes}}}),
            (std::set<std::string>{"f16_col_NN_8x4x16_lda9", "f16_col_TN_8x4x16"}));
}

}  // namespace
}  // namespace gpuvet::test
