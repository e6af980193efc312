#include "results/report/report.h"
#include "results/terminal/tables.h"
#include "tests/report/timed_runs.h"

namespace gpuvet::test {
namespace {

/// It moves 0.75 bytes for each FLOP.
Measurement layer_at(double gflops, const std::string& dtype) {
  Measurement layer = cube_at(gflops, 8, dtype);
  layer.algorithms = {{"CPU_REPACK"}};
  return layer;
}

Result layers_beside_a_blas() {
  return on_day(
      1, {run_with("ggml-cpu", {layer_at(8, "q4_0"), layer_at(4, "f16w")}),
          run_with("ggml-vulkan", {layer_at(16, "q4_0")}), run_with("openblas", {cube_at(2)})});
}

TEST(LayerReports, TheTerminalHasOneTableOfLayersWithBandwidth) {
  EXPECT_EQ(describe_throughput(layers_beside_a_blas()), R"(
layers GFLOP/s (GB/s)     ggml-cpu  ggml-vulkan
q4_0  8x8x8            8.00 (6.00)  16.0 (12.0)
f16w  8x8x8            4.00 (3.00)            -

f32 GFLOP/s  openblas
8x8x8            2.00
)");
}

TEST(LayerReports, EachFormatGivesTheBandwidth) {
  const Report report({layers_beside_a_blas()});
  EXPECT_TRUE(contains(html_report(report), "16.0 (12.0)"));
  EXPECT_TRUE(contains(markdown_report(report), "| 8.00 (6.00) | 16.0 (12.0) |"));
  EXPECT_TRUE(contains(csv_report(report), ",covered_share,gigabytes_per_second,worst_error"));
}

TEST(LayerReports, ABlasIsNotSaidToLackEachWeightType) {
  const std::string page = markdown_report(Report({layers_beside_a_blas()}));
  EXPECT_TRUE(contains(page, "f16w: no timing from ggml-vulkan."));
  EXPECT_TRUE(contains(page, "are not compared with the GEMMs of openblas"));
  EXPECT_FALSE(contains(page, "f32: no timing"));
  EXPECT_FALSE(contains(page, "first algorithm"));
}

}  // namespace
}  // namespace gpuvet::test
