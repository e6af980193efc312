#include "results/report/ranking.h"
#include "tests/report/timed_runs.h"
#include "tests/results/workload_results.h"

namespace gpuvet::test {
namespace {

gpuvet::Run on_card(const std::string& target, const std::string& model,
                    std::vector<Measurement> timings) {
  gpuvet::Run run = run_with(target, std::move(timings));
  run.device_stack.device.name = model;
  return run;
}

std::vector<Result> two_vendors() {
  return {on_day(1, {on_card("a", "NVIDIA H100", {cube_at(1000), cube_at(4000, 8, "e4m3")})}),
          on_day(1, {on_card("b", "AMD MI300X", {cube_at(500), cube_at(2000, 8, "e4m3fnuz")})},
                 "other")};
}

/// The HTML and the Markdown, as `gpuvet report` writes them.
std::array<std::string, 2> pages_of(std::vector<Result> results, const std::string& title = "") {
  Report report(std::move(results));
  report.title = title;
  report.is_for_comparing = true;
  return {html_report(report), markdown_report(report)};
}

bool comes_before(const std::string& text, const std::string& first, const std::string& second) {
  return text.find(first) < text.find(second) && text.find(second) != std::string::npos;
}

TEST(VendorReport, OnlyAPassComesAfterTheRankings) {
  std::vector<Result> results = two_vendors();
  for (const std::string& page : pages_of(results)) {
    EXPECT_TRUE(comes_before(page, "is the fastest", "PASS: "));
  }
  EXPECT_TRUE(markdown_report(Report(results)).starts_with("## gpuvet: PASS"));
  for (const std::string& page : pages_of({results[0]})) {
    EXPECT_TRUE(comes_before(page, "PASS: ", "a reaches"));
  }
  results[1].incomplete = "stopped by SIGINT";
  for (const std::string& page : pages_of(results, "A title")) {
    EXPECT_TRUE(comes_before(page, "A title", "INCOMPLETE: "));
    EXPECT_TRUE(comes_before(page, "INCOMPLETE: ", "is the fastest"));
  }
}

TEST(VendorReport, SaysSimulatedBeforeAnyRanking) {
  std::vector<Result> results = two_vendors();
  for (Result& result : results) {
    result.simulated = result.runs[0].device_stack.stack.simulated = true;
  }
  for (const std::string& page : pages_of(results, "A title")) {
    EXPECT_TRUE(comes_before(page, "SIMULATED: everything", "f32, warm"));
  }
}

TEST(VendorReport, CardsAtOnePciAddressInTwoMachinesAreTwoGpus) {
  std::vector<Result> results = two_vendors();
  for (Result& result : results) {
    result.runs[0].device_stack.device.pci_address = "0000:3b:00.0";
  }
  EXPECT_TRUE(Report(results).verdict.reason.starts_with("2 GPUs"));
}

TEST(VendorReport, TheTitleStaysText) {
  const auto [page, markdown] = pages_of(two_vendors(), "</title><b>\n# @me {}");
  EXPECT_TRUE(contains(page, "<title>&lt;/title&gt;&lt;b&gt;\n# @me {}</title>"));
  EXPECT_TRUE(contains(page, "<h1>&lt;/title&gt;"));
  EXPECT_TRUE(markdown.starts_with("## \\</title\\>\\<b\\> \\# @&#8203;me {}\n"));
  EXPECT_LT(pages_of(two_vendors(), std::string(100'000, '<'))[1].size(), 65'536);
}

TEST(VendorReport, RanksTheTwoFormatsOfFp8TogetherAndNamesThem) {
  std::vector<Result> results = two_vendors();
  const auto [page, markdown] = pages_of(results);
  EXPECT_TRUE(contains(markdown, "### FP8 (e4m3 and e4m3fnuz), warm caches"));
  EXPECT_TRUE(contains(markdown, "| b | AMD MI300X | e4m3fnuz | 2000 | 0.50× |"));
  EXPECT_TRUE(contains(page, "<small>NVIDIA H100, e4m3</small>"));
  EXPECT_FALSE(contains(markdown, "no timing from"));
  EXPECT_TRUE(contains(pages_of({results[1]})[1], "### e4m3fnuz, warm caches"));

  results[1].runs[0].cases = {
      {"shapes.dense/e4m3fnuz", Outcome::failed, "", finding_class::wrong_result}};
  EXPECT_TRUE(contains(pages_of(results)[1], "| e4m3fnuz | disqualified by finding 1 |"));
}

TEST(VendorReport, ATargetThatRanBothFormatsOfFp8KeepsThemApart) {
  std::vector<Result> results = two_vendors();
  results[1].runs[0].measurements.push_back(cube_at(3000, 8, "e4m3"));
  const std::string markdown = pages_of(results)[1];
  EXPECT_TRUE(contains(markdown, "| b | AMD MI300X | 3000 | 0.75× |"));
  EXPECT_TRUE(contains(markdown, "b reaches 2000 GFLOP/s"));
  EXPECT_TRUE(contains(markdown, "e4m3 and e4m3fnuz are ranked separately"));
}

TEST(VendorReport, RanksAWorkloadsTotalsAcrossTheFormatsOfFp8) {
  Result result = result_of_rows({{{"bf16_col_TN_16x16x32", 10}}});
  result.settings.dtypes = {"e4m3", "e4m3fnuz"};
  const auto timed = [](const std::string& target, const std::string& dtype, double time) {
    return run_of_rows(target, {{{dtype + "_col_TN_16x16x32"}, std::vector(5, time)}});
  };
  result.runs = {timed("a", "e4m3", 2000), timed("b", "e4m3fnuz", 1000)};
  const Report report({result});
  ASSERT_EQ(report.workloads.at(0).rankings.size(), 1);
  const std::string headline = ranking_headline(report, report.workloads[0].rankings[0]);
  EXPECT_TRUE(headline.starts_with("b, e4m3fnuz: ")) << headline;
  EXPECT_TRUE(contains(headline, "at 2.00× the speed of a, e4m3."));
}

TEST(VendorReport, BarsShareOneScaleExceptSimulatedOnes) {
  std::vector<Result> results = two_vendors();
  results.push_back(on_day(1, {run_with("c", {cube_at(1e6)})}, "third"));
  results[2].runs[0].device_stack.stack.simulated = true;
  const Report report(results);
  std::vector<double> lengths;
  for (const ComparisonGroup& group : report.groups) {
    for (const RankingRow& row : ranking_rows(report, group)) {
      lengths.push_back(std::round(1000 * row.bar_length));
    }
  }
  EXPECT_EQ(lengths, (std::vector<double>{250, 125, 1000, 500, 1000}));
  EXPECT_TRUE(contains(html_report(report), "width:12.5%"));
}

TEST(VendorReport, StatesUnequalPowerLimitsBesideTheRanking) {
  std::vector<Result> results = two_vendors();
  results[0].runs[0].setup.power_limit_milliwatts = 700'000;
  results[1].runs[0].setup.power_limit_milliwatts = 700'000;
  EXPECT_FALSE(contains(pages_of(results)[1], "limits differ"));
  results[1].runs[0].setup.power_limit_milliwatts = 750'000;
  for (const std::string& page : pages_of(results)) {
    EXPECT_TRUE(comes_before(page, "Power limits differ: 700 W for a; 750 W for b.", "FP8 ("));
  }
}

TEST(VendorReport, StatesUnequalThreadCountsBesideTheRanking) {
  const auto notes_with = [](const std::string& build, int cores) {
    const auto on_cpu = [](const std::string& target, const std::string& details) {
      gpuvet::Run run = run_with(target, {cube_at(1)});
      run.device_stack.device.kind = DeviceKind::cpu;
      run.device_stack.stack.libraries[0].build = details;
      return run;
    };
    std::vector results{on_day(1, {on_cpu("a", "zen3 kernels, 2 threads"), on_cpu("b", "")}),
                        on_day(1, {on_cpu("c", build)}, "other")};
    results[1].context.num_cpus = cores;
    const Report report(results);
    return join(unequal_settings(report, report.groups.at(0)), " ");
  };
  EXPECT_EQ(notes_with("MAX_THREADS=128, 2 threads", 2), "");
  EXPECT_EQ(notes_with("AVX2, 1 thread", 2),
            "Thread counts differ: 2 for a; 1 for c; not recorded for b.");
  EXPECT_EQ(notes_with("", 64), "CPU core counts differ: 2 for a, b; 64 for c.");
}

TEST(Prices, GiveTheWorkThatOneUnitBuys) {
  // 1000 GFLOP/s for an hour is 3.6 PFLOP.
  const Report report(two_vendors(), "", {"h100=2"});
  for (const std::string& page : {html_report(report), markdown_report(report)}) {
    EXPECT_TRUE(contains(page, "PFLOP per unit of cost"));
    EXPECT_TRUE(contains(page, "2 on NVIDIA H100 (GPU). No price was given for AMD MI300X (GPU)."));
  }
  EXPECT_TRUE(contains(markdown_report(report), "| a | NVIDIA H100 | 1000 | 1.80 | 1.00× |"));
  EXPECT_TRUE(contains(markdown_report(report), "| b | AMD MI300X | 500 |  | 0.50× |"));
  EXPECT_TRUE(contains(csv_report(report), ",price_per_hour,petaflop_per_cost\r\n"));
  EXPECT_TRUE(contains(csv_report(report), ",2,1.8\r\n"));
  EXPECT_FALSE(contains(html_report(Report(two_vendors())), "cost"));
}

TEST(Prices, AreRefusedUnlessEachIsANumberForOneKindOfDevice) {
  const std::vector results{on_day(
      1, {on_card("a", "NVIDIA A10", {cube_at(1)}), on_card("b", "NVIDIA A100", {cube_at(1)})})};
  const auto error_of = [&](const std::vector<std::string>& prices) {
    return usage_error_of([&] { Report(results, "", prices); });
  };
  for (const char* malformed : {"A100", "=2", "A100=", "A100=$2", "A100=0", "A100=-1", "A100=nan",
                                "A100=inf", "A100=2,49", "A100=1e-320"}) {
    EXPECT_TRUE(contains(error_of({malformed}), "give DEVICE=COST")) << malformed;
  }
  EXPECT_EQ(error_of({"H100=2"}),
            "--price H100=2 matches no device in the results; choose from: 'NVIDIA A10 (GPU)', "
            "'NVIDIA A100 (GPU)'");
  EXPECT_TRUE(contains(error_of({"A10=1"}), "matches different devices"));
  EXPECT_TRUE(contains(error_of({"A100=1", "nvidia a100=2"}), "give different prices"));
  const Report report(results, "", {"NVIDIA A10=1", "A100=3"});
  EXPECT_EQ(report.entries.at(0).price, 1);
  EXPECT_EQ(report.entries.at(1).price, 3);
}

TEST(Prices, APartitionIsNotItsCardButACpuIsOneDeviceUnderAnyName) {
  Result result = on_day(
      1, {on_card("a", "AMD MI300X", {cube_at(8)}), on_card("b", "AMD MI300X", {cube_at(1)})});
  result.runs[1].setup.compute_partition = "CPX";
  EXPECT_TRUE(contains(usage_error_of([&] { Report({result}, "", {"MI300X=2"}); }),
                       "'AMD MI300X (GPU)', 'AMD MI300X (GPU) CPX'"));
  const Report report({result}, "", {"AMD MI300X (GPU)=8", "CPX=1"});
  EXPECT_EQ(report.entries.at(0).price, 8);
  EXPECT_EQ(report.entries.at(1).price, 1);

  result.runs = {on_card("a", "EPYC", {cube_at(1)}), on_card("b", "pthread-EPYC", {cube_at(1)})};
  result.runs[0].device_stack.device.kind = DeviceKind::cpu;
  result.runs[1].device_stack.device.kind = DeviceKind::cpu;
  EXPECT_EQ(Report({result}, "", {"EPYC=1"}).entries.at(1).price, 1);
}

}  // namespace
}  // namespace gpuvet::test
