#include "results/terminal/tables.h"

#include "model/result/conditions.h"
#include "model/result/metrics.h"
#include "results/format/result_file.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

Measurement roof_probe(const std::string& roof, double flops, std::optional<std::int64_t> bytes) {
  return {.check = {"roof/" + roof, Outcome::passed},
          .flops = flops,
          .samples = {{.nanoseconds = 1000}},
          .bytes = bytes};
}

/// The first row's cell under `label`, or "absent" if the table has no such column.
std::string cell_under(const TextTable& table, const std::string& label) {
  const auto found = std::ranges::find(table.at(0), label);
  return found == table[0].end() ? "absent" : table.at(1).at(found - table[0].begin());
}

TEST(Metrics, TheRooflineIsTheLowerRoofOfTheSameTypeAndDevice) {
  std::vector runs{sample_run("cublas", {1000}), sample_run("tile-cuda")};
  runs[1].measurements = {roof_probe("f32", 4096, std::nullopt), roof_probe("memory", 0, 2000)};
  Measurement& gemm = runs[0].measurements[0];
  gemm.bytes = 1000;
  const auto percent = [&] { return cell_under(tabulate_timings(runs[0], runs), "% of roofline"); };
  EXPECT_EQ(percent(), "25");
  runs[1].device_stack.device.uuid = "00";  // The same UUID in OpenCL's format.
  gemm.cache_mode = "cold";
  EXPECT_EQ(percent(), "50");
  gemm.dtype = "bf16";
  EXPECT_EQ(percent(), "absent");
  gemm.dtype = "f32";
  runs[1].device_stack.device.uuid = "GPU-11";
  EXPECT_EQ(percent(), "absent");
}

TEST(Metrics, TheMedianOfAReadingIsStoredAndShown) {
  Result result = sample_result();
  Measurement& gemm = result.runs[0].measurements[0];
  gemm.samples[0].telemetry = {{"joules", 1024e-12}, {"power_milliwatts", 300'000}};
  gemm.samples[1].telemetry = {{"joules", 2048e-12}, {"power_milliwatts", 700'000}};
  gemm.samples[2].telemetry = {{"joules", 1}, {"clock_mhz", 1410}};
  update_readings(gemm);
  EXPECT_EQ(gemm.readings, (std::map<std::string, double>{{"joules", 2048e-12}}));
  EXPECT_EQ(parse_result(serialise(result)), result);
  EXPECT_EQ(cell_under(tabulate_timings(result.runs[0], result.runs), "pJ/FLOP"), "2.00");
  EXPECT_EQ(describe_conditions(result.runs[0]),
            std::vector<std::string>{"while timed: 1410 MHz, 300 to 700 W"});
  gemm.samples.clear();
  update_readings(gemm);
  EXPECT_TRUE(gemm.readings.empty());
}

TEST(Tables, AProbeWithNoTimeShowsItsOutcome) {
  gpuvet::Run run = sample_run();
  EXPECT_TRUE(tabulate_probes(run, {run}).empty());
  run.measurements = {roof_probe("memory", 0, 2000), {{"driver/copy", Outcome::failed}}};
  EXPECT_EQ(tabulate_probes(run, {run}), (TextTable{{"cublas", "us", "GB/s"},
                                                    {"roof/memory", "1.00", "2.00"},
                                                    {"driver/copy", "failed", ""}}));
}

TEST(Tables, OneShapeInTwoLayoutsIsTwoRows) {
  gpuvet::Run run = sample_run();
  run.measurements.push_back(run.measurements[0]);
  run.measurements[1].check.id = "gemm/f32_row_TN_8x8x8_batch4";
  EXPECT_EQ(describe_throughput(sample_result({run, sample_run("other")})), R"(
f32 GFLOP/s            cublas     other
8x8x8                    1.02      1.02
8x8x8 row TN batch4      1.02         -
)");
}

}  // namespace
}  // namespace gpuvet::test
