#include "bench/layer/layer_choice.h"

#include "bench/workloads/shape_sets.h"
#include "model/config/flag_parsers.h"
#include "model/config/problem_variants.h"
#include "model/config/workload_plan.h"
#include "model/health/peaks.h"
#include "model/problem_id.h"
#include "results/sequences.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using Ids = std::vector<std::string>;

struct LayerFlags {
  Ids shapes;
  Ids dtypes;
  Ids layouts;
  std::string set = "default";
  Ids rows;  // Of a shapes file.

  RunConfig config() const {
    RunConfig config;
    config.shape_set = set;
    std::ranges::for_each(shapes, [&](auto& text) { parse_shape_flag(text, config); });
    std::ranges::for_each(dtypes, [&](auto& text) { parse_dtype_flag(text, config); });
    std::ranges::for_each(layouts, [&](auto& text) { parse_layout_flag(text, config); });
    for (const std::string& row : rows) {
      config.workload.rows.push_back({row});
      parse_shape_flag(row, config);
    }
    plan_workload(config);
    return config;
  }
};

Ids layers_of(const LayerFlags& flags, DeviceKind device = DeviceKind::cpu) {
  return transformed(bench::select_layers(flags.config(), device), problem_id);
}

TEST(LayerChoice, TheDefaultHasThreeBatchSizesInNineTypes) {
  for (const DeviceKind device : {DeviceKind::cpu, DeviceKind::gpu}) {
    const std::vector<GemmProblem> layers = bench::select_layers(LayerFlags{}.config(), device);
    EXPECT_EQ(layers.size(), 27);
    EXPECT_EQ(std::ranges::count(layers, DType::q6_k, &GemmProblem::dtype), 3);
    EXPECT_EQ(std::ranges::count(layers, 1, [](auto& layer) { return layer.shape.n; }), 9);
  }
  EXPECT_EQ(layers_of({}, DeviceKind::gpu).back(), "mxfp4_col_TN_4096x512x4096");
}

TEST(LayerChoice, AShapeGetsTheDefaultTypesThatFit) {
  EXPECT_EQ(layers_of({.shapes = {"8x1x100"}}),
            (Ids{"f32w_col_TN_8x1x100", "f16w_col_TN_8x1x100", "bf16w_col_TN_8x1x100"}));
  EXPECT_EQ(layers_of({.shapes = {"8x1x96"}}).size(), 6);
  EXPECT_EQ(layers_of({.shapes = {"8x1x256"}, .dtypes = {"all"}}).size(), weight_formats.size());
  // A type that ggml lacks stays in the list, so that the run reports it.
  EXPECT_EQ(layers_of({.shapes = {"8x1x256"}, .dtypes = {"all", "f64"}}).back(),
            "f64_col_NN_8x1x256");
}

TEST(LayerChoice, ASetLosesTheShapesThatABlockDoesNotDivide) {
  const LayerFlags flags{.dtypes = {"q4_k"}, .set = "smoke"};
  EXPECT_EQ(layers_of(flags), Ids{"q4_k_col_TN_256x1x256"});
  EXPECT_EQ(bench::select_problems(flags.config().gemm_choice(), {}, {}, {}).size(), 1);
  for (const auto& [set, name] : names_of(ShapeSet{})) {
    EXPECT_FALSE(layers_of({.dtypes = {"q6_k"}, .set = std::string(name)}).empty()) << name;
  }
}

TEST(LayerChoice, AFloatingPointTypeMeansItsWeightsExceptInAFile) {
  EXPECT_EQ(layers_of({.shapes = {"8x1x32"}, .dtypes = {"f16", "f16w"}}),
            Ids{"f16w_col_TN_8x1x32"});
  EXPECT_EQ(layers_of({.dtypes = {"f16"}, .rows = {"q4_0_col_TN_8x1x32"}}),
            Ids{"f16_col_TN_8x1x32"});
  EXPECT_EQ(layers_of({.dtypes = {"q4_0"}, .rows = {"bf16_col_TN_8x1x32"}}),
            Ids{"q4_0_col_TN_8x1x32"});
  EXPECT_EQ(layers_of({.rows = {"f32_col_NN_8x1x32"}}), Ids{"f32_col_NN_8x1x32"});
}

TEST(LayerChoice, WhatIsNoLayerStaysToBeReported) {
  EXPECT_EQ(layers_of({.shapes = {"8x1x32"}, .dtypes = {"f64"}}), Ids{"f64_col_NN_8x1x32"});
  EXPECT_EQ(layers_of({.shapes = {"8x1x32"}, .layouts = {"row_NN"}}), Ids{"f32_row_NN_8x1x32"});
  EXPECT_EQ(layers_of({.shapes = {"f32_col_TN_8x1x32_beta1"}, .dtypes = {"f16"}}),
            Ids{"f16_col_TN_8x1x32_beta1"});
  EXPECT_EQ(layers_of({.shapes = {"8x1x32"}, .dtypes = {"q4_0"}, .layouts = {"all"}}),
            (Ids{"q4_0_col_TN_8x1x32", "q4_0_col_TT_8x1x32"}));
}

TEST(LayerChoice, ANamedTypeMustSuitTheNamedShapesAndLayouts) {
  const auto error_of = [](const LayerFlags& flags) {
    return usage_error_of([&] { flags.config(); });
  };
  EXPECT_TRUE(contains(error_of({.shapes = {"8x1x96"}, .dtypes = {"q4_k"}}), "blocks of 256"));
  EXPECT_TRUE(contains(error_of({.dtypes = {"q4_0"}, .layouts = {"TN", "NN"}}),
                       "q4_0 cannot have the layout col_NN"));
}

TEST(LayerChoice, ALayerBecomesTheSameProductForABlas) {
  for (const auto& [layer, gemm] :
       {std::pair{"q4_0_col_TN_8x2x32_plain_f32acc", "bf16_col_TN_8x2x32"},
        {"q4_0_col_TN_8x1x32_experts32_used4", "bf16_col_TN_8x1x32_batch4"},
        {"q4_0_col_TN_8x32x32_experts32_used4", "bf16_col_TN_8x4x32_batch32"},
        {"f16w_col_TN_8x3x32_batch8_broadcast4", "bf16_col_TN_8x12x32_batch2"}}) {
    const GemmProblem variant = variant_of(parse_problem(layer), {DType::bf16});
    EXPECT_EQ(problem_id(variant), gemm);
    EXPECT_EQ(variant.flops(), parse_problem(layer).flops());
  }
}

// ggml may run any weight type on int8, f16 or f32 units, so no one peak is the right one.
TEST(LayerChoice, NoWeightTypeHasAModelledPeak) {
  const DeviceInfo h100{.kind = DeviceKind::gpu,
                        .name = "NVIDIA H100 80GB HBM3",
                        .architecture = "sm_90",
                        .multiprocessors = 132};
  ASSERT_TRUE(compute_peak(h100, DType::f16));
  for (const WeightFormat& format : weight_formats) {
    EXPECT_FALSE(compute_peak(h100, format.dtype)) << name_of(format.dtype);
  }
}

using LayersOnABlas = ProgramTest;

TEST_F(LayersOnABlas, AreNotApplicableAndDoNotPass) {
  const Output output =
      run("gpuvet bench --target eigen --shapes smoke --dtype q4_k --dtype f32 --budget 0");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "q4_k was asked for, but not timed on eigen (only ggml runs"));
}

}  // namespace
}  // namespace gpuvet::test
