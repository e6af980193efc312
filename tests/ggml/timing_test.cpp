#include "model/result/timing.h"

#include "tests/ggml/real_ggml.h"

namespace gpuvet::test {
namespace {

class GgmlTiming : public WithRealStacks {
 protected:
  Output bench(const std::string& flags) const {
    return run("gpuvet bench --target ggml-cpu@stacks/ggml-9222 --budget 0 --out r.json " + flags);
  }
};

TEST_F(GgmlTiming, TimesCheckedLayers) {
  const Output output = bench("--shape 64x2x256 --dtype q4_k --dtype f16");
  ASSERT_EQ(output.code, 0) << output.out << output.err;
  const std::vector<Measurement> layers = result_in("r.json").runs.at(0).measurements;
  ASSERT_EQ(layers.size(), 2);
  EXPECT_EQ(layers[0].check.id, "gemm/q4_k_col_TN_64x2x256");
  EXPECT_EQ(layers[0].bytes, 64 * 144 + 4 * 2 * (256 + 64));
  EXPECT_EQ(layers[1].check.id, "gemm/f16w_col_TN_64x2x256");
  for (const Measurement& layer : layers) {
    EXPECT_EQ(std::ssize(round_times(layer)), min_rounds);
    EXPECT_GT(checked_share(layer), 0);
    EXPECT_GT(layer.readings.at("worst_error"), 0);
    EXPECT_TRUE(layer.algorithms.at(0).name.starts_with("CPU"));
    EXPECT_TRUE(layer.samples.at(0).flags.empty());
  }
}

TEST_F(GgmlTiming, WhatIsNoLayerDoesNotPass) {
  for (const auto& [flags, reason] :
       {std::pair{"--shape 8x1x32 --dtype q4_0 --dtype f64", "ggml has no f64 weights"},
        {"--shape f16_col_TN_8x1x32", "give --dtype f16w"}}) {
    const Output output = bench(flags);
    EXPECT_EQ(output.code, 3) << flags;
    EXPECT_TRUE(contains(output.out, reason));
  }
}

}  // namespace
}  // namespace gpuvet::test
