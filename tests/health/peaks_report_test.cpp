#include <gtest/gtest.h>

#include "model/result/modelled_peak.h"
#include "results/report/html/html_parts.h"
#include "results/terminal/tables.h"
#include "tests/health/peaks_cards.h"
#include "tests/report/timed_runs.h"

namespace gpuvet::test::peak_cards {
namespace {

/// At 1000 MHz, this A100 has peaks of 12,800 GFLOP/s in f32, 204,800 in bf16, and 1000 GB/s.
gpuvet::Run round_a100(std::vector<Measurement> timings) {
  gpuvet::Run run = run_with("cublas", std::move(timings));
  run.device_stack.device = gpu("NVIDIA A100-SXM4-80GB", "sm_80", 100);
  run.device_stack.device.memory_clock_khz = 1'000'000;
  run.device_stack.device.memory_bus_bits = 4000;
  return run;
}

Measurement observed_at(Measurement gemm, double clock_mhz) {
  for (Sample& sample : gemm.samples) {
    sample.telemetry["clock_mhz"] = clock_mhz;
  }
  return gemm;
}

std::string timing_cell(const gpuvet::Run& run, const std::string& label) {
  const TextTable table = tabulate_timings(run, {run});
  const auto found = std::ranges::find(table.at(0), label);
  return found == table[0].end() ? "absent" : table.at(1).at(found - table[0].begin());
}

TEST(ShareOfPeak, UsesTheObservedClockOrElseTheRatedOne) {
  EXPECT_EQ(timing_cell(round_a100({cube_at(3200)}), "% of peak"), "25");
  gpuvet::Run run = round_a100({observed_at(cube_at(3200), 500)});
  EXPECT_EQ(timing_cell(run, "% of peak"), "50");
  run.device_stack.device.clock_khz.reset();  // As in a result of an earlier release.
  EXPECT_EQ(timing_cell(run, "% of peak"), "50");
  run.measurements = {cube_at(3200)};
  EXPECT_EQ(timing_cell(run, "% of peak"), "absent");
}

TEST(ShareOfPeak, IsInEveryOutput) {
  const Result result = on_day(1, {round_a100({cube_at(153'600, 8, "bf16")})});
  EXPECT_TRUE(contains(describe_throughput(result), "153600 (75%)"));
  const Report report({result});
  EXPECT_TRUE(contains(csv_report(report), ",peak_percent,workload,"));
  EXPECT_TRUE(contains(csv_report(report), ",75,,,,,,,,,115200,,\r\n"));
  EXPECT_TRUE(contains(markdown_report(report), "% of peak"));
  EXPECT_TRUE(contains(html_report(report), "% of peak"));
  EXPECT_FALSE(contains(html_report(Report({sample_result()})), "% of peak"));
}

TEST(ShareOfPeak, TheModelGivesTheRoofsThatWereNotMeasured) {
  // 2,000,000 FLOPs and 120,000 bytes, in 500 ns.
  gpuvet::Run run = round_a100({cube_at(4000, 100, "bf16")});
  const auto plots = [&] { return roofline_plots(Report({on_day(1, {run})})); };
  EXPECT_EQ(timing_cell(run, "% of modelled roofline"), "2");
  run.measurements[0].cache_mode = "cold";
  EXPECT_EQ(timing_cell(run, "% of modelled roofline"), "24");
  EXPECT_EQ(timing_cell(run, "% of roofline"), "absent");
  EXPECT_TRUE(contains(plots(), "modelled roof: 1000 GB/s, 204800 GFLOP/s"));

  run.measurements.push_back(
      {.check = {"roof/memory", Outcome::passed}, .samples = {{0, 1, 1}}, .bytes = 500});
  EXPECT_EQ(timing_cell(run, "% of modelled roofline"), "48");
  EXPECT_TRUE(contains(plots(), ">roof: 500 GB/s, 204800 GFLOP/s (modelled)"));

  run.measurements.push_back(
      {.check = {"roof/bf16", Outcome::passed}, .flops = 5000, .samples = {{0, 1, 1}}});
  EXPECT_EQ(timing_cell(run, "% of roofline"), "80");
  EXPECT_EQ(timing_cell(run, "% of modelled roofline"), "absent");
  EXPECT_FALSE(contains(plots(), "(modelled)"));
}

}  // namespace
}  // namespace gpuvet::test::peak_cards
