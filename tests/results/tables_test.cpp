#include "results/terminal/throughput.h"
#include "results/terminal/timing_table.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

Measurement roof(const std::string& what, double flops, std::optional<std::int64_t> bytes) {
  return {.check = {"roof/" + what, Outcome::passed},
          .flops = flops,
          .samples = {{.nanoseconds = 1000}},
          .bytes = bytes};
}

TEST(Roofline, IsTheLowerRoofOfThatTypeOnThatDevice) {
  std::vector runs{sample_run("cublas", {1000}), sample_run("tile-cuda")};
  runs[1].measurements = {roof("f32", 4096, std::nullopt), roof("memory", 0, 2000)};
  Measurement& gemm = runs[0].measurements[0];
  gemm.bytes = 1000;
  const auto share = [&] { return share_of_roofline(gemm, runs[0], runs); };
  EXPECT_EQ(share(), 0.25);
  runs[1].device_stack.device.uuid = "00";  // As OpenCL spells it.
  gemm.cache_mode = "cold";
  EXPECT_EQ(share(), 0.5);
  gemm.dtype = "bf16";
  EXPECT_FALSE(share());
  gemm.dtype = "f32";
  runs[1].device_stack.device.uuid = "GPU-11";
  EXPECT_FALSE(share());
}

TEST(Throughput, OneShapeInTwoLayoutsIsTwoRows) {
  gpuvet::Run run = sample_run();
  run.measurements.push_back(run.measurements[0]);
  run.measurements[1].check.id = "gemm/f32_row_TN_8x8x8_batch4";
  const ThroughputTable table = tabulate_throughput({run}).at(0);
  EXPECT_EQ(table.rows.at(0).shape, "8x8x8");
  EXPECT_EQ(table.rows.at(1).shape, "8x8x8 row TN batch4");
}

}  // namespace
}  // namespace gpuvet::test
