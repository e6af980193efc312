#include "results/report/html/html_parts.h"
#include "tests/report/timed_runs.h"

namespace gpuvet::test {
namespace {

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t total = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++total;
  }
  return total;
}

Measurement probe(const std::string& id, double flops, std::int64_t bytes) {
  return {.check = {id, Outcome::passed}, .flops = flops, .samples = {{0, 1, 1}}, .bytes = bytes};
}

TEST(Plots, EachMarkHasItsPlaceOnTheLogAxis) {
  // On an axis from 1 to 10 that runs from 140 to 876.
  const Report report({on_day(1, {run_with("a", {cube_at(1)}), run_with("b", {cube_at(2)}),
                                  run_with("c", {cube_at(10)})})});
  for (const char* x : {"140.0", "361.6", "876.0"}) {
    EXPECT_TRUE(
        contains(throughput_plot(report, report.groups[0]), std::string("<path d=\"M") + x));
  }
}

TEST(Plots, TheHeatMapColoursOnlyWhatStandsOutFromTheNoise) {
  Measurement noisy = cube_at(30, 32);
  noisy.samples[0].nanoseconds *= 4;
  const Report report({on_day(1, {run_with("a", {cube_at(10, 8), cube_at(10, 16), cube_at(10, 32)}),
                                  run_with("b", {cube_at(13, 8), cube_at(4, 16), noisy})})});
  const std::string map = heat_map(report, report.groups[0]);
  for (const char* cell : {"up2\">1.30×", "down3\">0.40×", "level\">3.00×"}) {
    EXPECT_TRUE(contains(map, cell));
  }
}

TEST(Plots, ARoofCoversOnlyTheDeviceThatItWasMeasuredOn) {
  const gpuvet::Run probes =
      run_with("tile", {probe("roof/f32", 100, 0), probe("roof/memory", 0, 10)});
  const std::string plots =
      roofline_plots(Report({on_day(1, {run_with("a", {cube_at(5)}), probes}),
                             on_day(1, {run_with("b", {cube_at(5)})}, "other")}));
  EXPECT_EQ(occurrences(plots, "roof: 10.0 GB/s, 100 GFLOP/s"), 1);
  EXPECT_EQ(occurrences(plots, "<figure>"), 1);
  EXPECT_EQ(roofline_plots(Report({on_day(1, {run_with("b", {cube_at(5)})})})), "");
}

TEST(Plots, TheHistoryMarksEachChangeOfVersion) {
  std::vector<Result> results;
  for (int day = 1; day <= 4; ++day) {
    results.push_back(on_day(day, {run_with("a", {cube_at(day < 3 ? 10 : 5)})}));
    results.back().runs[0].device_stack.stack.kernel_driver = day < 3 ? "575" : "580";
  }
  const std::string plots = history_plots(Report(results));
  EXPECT_EQ(occurrences(plots, "class=\"change\""), 1);
  EXPECT_TRUE(contains(plots, "<li>2026-03-03 00:00 UTC: kernel driver: 575 -&gt; 580"));
  EXPECT_TRUE(contains(plots, "time x 2.00"));
  EXPECT_EQ(history_plots(Report({results[0], on_day(9, results[3].runs, "other")})), "");
}

TEST(Plots, EveryOneOfSimulatedDataIsStamped) {
  for (const int shapes : {3, 200}) {
    std::vector<Measurement> timings;
    for (int size = 1; size <= shapes; ++size) {
      timings.push_back(cube_at(size, size));
    }
    timings.push_back(probe("roof/memory", 0, 10));
    timings.push_back(probe("occupancy/threads/64", 0, 100));
    timings.back().occupancy = OccupancyRecord{.threads = 64, .reported_blocks = 4};
    gpuvet::Run first = run_with("a", timings);
    gpuvet::Run second = run_with("b", timings);
    first.device_stack.stack.simulated = second.device_stack.stack.simulated = true;
    const std::string page = html_report(Report({on_day(1, {first, second}), on_day(2, {first})}));
    for (const char* section : {"Throughput", "Roofline", "Occupancy", "History"}) {
      EXPECT_TRUE(contains(page, fmt::format(">{}</h2>", section)));
    }
    EXPECT_GE(occurrences(page, "class=\"plot\""), 4);
    EXPECT_EQ(occurrences(page, ">SIMULATED</text>"), occurrences(page, "class=\"plot\""));
    EXPECT_TRUE(contains(page, "<th>SIMULATED M×N×K"));
  }
}

TEST(Plots, TheMatrixLeadsToEachFindingAndItsReplay) {
  gpuvet::Run run = run_with("a", {cube_at(1)});
  run.cases = {{"shapes.dense/f32", Outcome::failed, "wrong", finding_class::wrong_result},
               {"shapes.dense/bf16", Outcome::passed}};
  const Report report({on_day(1, {run})});
  EXPECT_TRUE(contains(conformance_matrix(report),
                       R"(✗ 1 <sup><a href="#finding-1">[1]</a></sup><td class="good">✓ 1)"));
  EXPECT_TRUE(contains(list_of_findings(report), "It disqualifies the target for f32."));
  EXPECT_TRUE(
      contains(list_of_findings(report), "replay: /bin/gpuvet conform --case shapes.dense/f32"));
}

}  // namespace
}  // namespace gpuvet::test
