#include "core/text/text.h"
#include "model/result/metrics.h"
#include "model/result/timing.h"
#include "results/report/ranking.h"
#include "tests/report/timed_runs.h"

namespace gpuvet::test {
namespace {

std::string first_conclusion(const Report& report) {
  return ranking_headline(report, report.groups.at(0));
}

std::string all_omissions(const Report& report) {
  return join(omissions_of(report), "\n");
}

std::vector<std::string> names_in(const Report& report) {
  std::vector<std::string> names;
  names.reserve(report.entries.size());
  for (const ReportEntry& entry : report.entries) {
    names.push_back(entry.name());
  }
  return names;
}

TEST(Throughput, ItsIntervalDropsAsManyRoundsAsNinetyPercentAllows) {
  const auto rate_of = [](int rounds) {
    std::vector<double> times(rounds);
    std::ranges::generate(times, [rate = 0]() mutable { return 1024.0 / ++rate; });
    return throughput_of(sample_run("a", times).measurements[0]);
  };
  EXPECT_FALSE(rate_of(4).is_confident);
  // The tables of the sign test give these ranks.
  for (const auto& [rounds, low] : {std::pair{5, 1}, {7, 1}, {8, 2}, {11, 3}, {20, 6}, {40, 15}}) {
    EXPECT_DOUBLE_EQ(rate_of(rounds).low, low);
    EXPECT_DOUBLE_EQ(rate_of(rounds).high, rounds + 1 - low);
  }
  EXPECT_DOUBLE_EQ(rate_of(5).median, 3);
  EXPECT_EQ(format_rate(51234.5), "51234");
  EXPECT_EQ(format_rate(99.96), "100");
  EXPECT_EQ(format_rate(1.5), "1.50");
}

TEST(Fairness, ASummaryUsesOnlyTheShapesThatAllRanAndSaysSo) {
  const Report report(
      {on_day(1, {run_with("a", {cube_at(1, 8), cube_at(4, 16), cube_at(1000, 32)})}),
       on_day(2, {run_with("b", {cube_at(2, 8), cube_at(32, 16), cube_at(5, 8, "f16")})},
              "other")});
  EXPECT_EQ(first_conclusion(report), "b is the fastest, at 4.00× the speed of a (4.00 to 4.00).");
  EXPECT_EQ(all_omissions(report),
            "f32, warm caches: the summary leaves out 1 of 3 shapes (32x32x32), since b lacks 1.\n"
            "f16: no timing from a.");
}

TEST(Fairness, WithNoShapeInCommonThereIsNoRanking) {
  const Report report(
      {on_day(1, {run_with("a", {cube_at(1, 8)}), run_with("b", {cube_at(9, 16)})})});
  EXPECT_TRUE(contains(first_conclusion(report), "no ranking"));
}

TEST(Fairness, ALeadWithinTheNoiseIsNoLead) {
  Measurement noisy = cube_at(11);
  noisy.samples[0].nanoseconds *= 1.2;
  const Report report({on_day(
      1, {run_with("a", {cube_at(10)}), run_with("b", {noisy}), run_with("c", {cube_at(1)})})});
  EXPECT_EQ(first_conclusion(report), "b and a lead, and are too close to rank.");
}

TEST(Fairness, ATieIncludesEveryEntryBetweenAndOneRoundGivesNoRanking) {
  Measurement wild = cube_at(2);
  wild.samples[0].nanoseconds /= 10;
  EXPECT_EQ(
      first_conclusion(Report({on_day(
          1, {run_with("a", {cube_at(8)}), run_with("b", {cube_at(4)}), run_with("c", {wild})})})),
      "a, b and c are too close to rank.");
  wild.samples.resize(1);
  EXPECT_TRUE(contains(
      first_conclusion(Report({on_day(1, {run_with("a", {cube_at(900)}), run_with("c", {wild})})})),
      "too few rounds"));
}

TEST(Fairness, FindingsWithOneHeadlineEachDisqualifyAndRetuningIsNoEscape) {
  const auto wrong_in = [](const std::string& dtype) {
    std::vector timings{cube_at(1, 8, dtype), cube_at(1, 16, dtype), cube_at(9, 32, dtype)};
    for (const int i : {0, 1}) {
      timings[i].check = {timings[i].check.id, Outcome::failed, "wrong",
                          finding_class::wrong_result};
      timings[i].samples.clear();
    }
    timings[2].algorithms = {{"solution 1"}};
    return run_with("a", timings);
  };
  Result retuned = on_day(3, {run_with("a", {wrong_in("bf16").measurements[2]})});
  retuned.settings.algorithms = 8;
  const Report report({on_day(1, {wrong_in("f16")}), on_day(2, {wrong_in("bf16")}), retuned});
  ASSERT_EQ(report.groups.size(), 2);
  EXPECT_TRUE(report.groups[0].columns.empty() && report.groups[1].columns.empty());
}

TEST(Fairness, DifferentWorkIsNeverCompared) {
  const auto groups_with = [](const std::function<void(gpuvet::Run&)>& change) {
    gpuvet::Run other = run_with("b", {cube_at(2, 8, "e4m3")});
    change(other);
    return Report({on_day(1, {run_with("a", {cube_at(1, 8, "e4m3")}), other})}).groups.size();
  };
  EXPECT_EQ(groups_with([](auto& run) { run.measurements[0].math_mode = "f32-sums"; }), 1);
  EXPECT_EQ(groups_with([](auto& run) { run.measurements[0].math_mode = "fast"; }), 2);
  EXPECT_EQ(groups_with([](auto& run) { run.measurements[0].cache_mode = "cold"; }), 2);
  EXPECT_EQ(groups_with([](auto& run) { run.measurements = {cube_at(2, 8, "e5m2fnuz")}; }), 2);
  EXPECT_EQ(groups_with([](auto& run) { run.device_stack.stack.simulated = true; }), 2);
}

TEST(Fairness, OnlyAWrongResultOnOrdinaryInputsDisqualifiesAndOnlyForItsType) {
  const auto columns_with = [](const CaseResult& failure) {
    gpuvet::Run fast = run_with("b", {cube_at(2), cube_at(2, 8, "bf16")});
    fast.cases.push_back(failure);
    const Report report({on_day(1, {run_with("a", {cube_at(1), cube_at(1, 8, "bf16")}), fast})});
    return std::pair(report.groups.at(0).columns.size(), report.groups.at(1).columns.size());
  };
  using Counts = std::pair<std::size_t, std::size_t>;
  const char* const wrong = finding_class::wrong_result;
  EXPECT_EQ(columns_with({"shapes.dense/bf16", Outcome::failed, "", wrong}), Counts(2, 1));
  EXPECT_EQ(columns_with({"gemm.exact/f32_col_NN_7x5x30", Outcome::failed, "", wrong}),
            Counts(1, 2));
  EXPECT_EQ(columns_with({"operands.far_apart/f32", Outcome::failed, "", wrong, "",
                          "custom.exact/f32_col_NN_9x7x5_lda4096"}),
            Counts(1, 2));
  for (const CaseResult& footnote :
       std::vector<CaseResult>{{"shapes.dense/bf16", Outcome::known, "", wrong},
                               {"shapes.dense/bf16", Outcome::failed, "", finding_class::memory},
                               {"operands.alpha_zero/bf16", Outcome::failed, "", wrong},
                               {"empty_types.exact/bf16", Outcome::failed, "", wrong},
                               {"full.far_lines/f32", Outcome::failed, "", wrong},
                               {"operands.scalars/f32", Outcome::failed, "", wrong, "",
                                "custom.exact/f32_col_NN_1x1x1_alpha0"}}) {
    EXPECT_EQ(columns_with(footnote), Counts(2, 2)) << footnote.id;
  }
}

TEST(Fairness, ConformanceFromAnotherFileCountsForTheSameStack) {
  gpuvet::Run timed = run_with("a", {cube_at(9)});
  timed.cases.clear();
  gpuvet::Run checked = run_with("a", {});
  checked.cases = {{"shapes.dense/f32", Outcome::failed, "", finding_class::wrong_result}};
  const Report report({on_day(1, {checked}), on_day(2, {timed, run_with("b", {cube_at(1)})})});
  EXPECT_EQ(names_in(report), (std::vector<std::string>{"a", "b"}));
  EXPECT_EQ(first_conclusion(report), "b reaches 1.00 GFLOP/s.");
  EXPECT_EQ(report.verdict.code, ExitCode::finding);
}

TEST(Fairness, ATimingOnABusyDeviceIsLeftOut) {
  Measurement busy = cube_at(1, 16);
  for (Sample& sample : busy.samples) {
    sample.flags = {sample_flag::busy};
  }
  const Report report({on_day(1, {run_with("a", {cube_at(1), busy})})});
  EXPECT_EQ(report.groups.at(0).rows.size(), 1);
  EXPECT_TRUE(contains(all_omissions(report), "a: 1 timing left out, since another process"));
}

TEST(Fairness, UnevenTuningIsCalledOut) {
  Measurement chosen = cube_at(1);
  chosen.algorithms = {{"solution 1"}};
  Result tuned = on_day(2, {run_with("a", {chosen})});
  tuned.settings.algorithms = 8;
  const Report report({on_day(1, {run_with("a", {chosen})}), tuned});
  EXPECT_EQ(all_omissions(report),
            "The tuning is uneven: a best of 1 tried 1 algorithm, a best of 8 tried 8 algorithms.");
}

TEST(ReportEntries, NamesAreMadeUniqueAndAgainstMustMatchExactlyOne) {
  gpuvet::Run newer = run_with("a", {cube_at(2)});
  newer.device_stack.stack.libraries[0].version = "3.0";
  const std::vector results{on_day(1, {run_with("a", {cube_at(1)}), run_with("b", {cube_at(4)})}),
                            on_day(2, {newer}), on_day(3, {run_with("b", {cube_at(8)})})};
  const Report report(results, "b");
  EXPECT_EQ(names_in(report), (std::vector<std::string>{"a 2.0", "b", "a 3.0"}));
  EXPECT_EQ(ranking_rows(report, report.groups.at(0)).at(1).speedup, "0.25×");  // The later b.
  EXPECT_EQ(usage_error_of([&] { Report(results, "a"); }),
            "--against a names several targets in the results; choose from: 'a 2.0', 'a 3.0'");
  EXPECT_TRUE(contains(usage_error_of([&] { Report(results, "c"); }), "names no target"));
}

TEST(ReportEntries, RunsWithTheSameSetupMergeAndKeepTheLatestUsableTime) {
  Result first = on_day(1, {run_with("a", {cube_at(1)})});
  first.runs[0].device_stack.device.kind = DeviceKind::cpu;
  Result crashed = first;
  crashed.context.date = on_day(2, {}).context.date;
  crashed.settings.algorithms = 8;  // This target has no choice of algorithms.
  Measurement& lost = crashed.runs[0].measurements[0];
  lost.samples.clear();
  lost.check = {lost.check.id, Outcome::failed, "died", finding_class::crash};
  const Report report({crashed, first});
  EXPECT_EQ(first_conclusion(report), "a reaches 1.00 GFLOP/s.");
  EXPECT_EQ(count(report.entries.at(0).run.cases, Outcome::failed), 1);
  crashed.context.num_cpus = 64;
  EXPECT_EQ(names_in(Report({first, crashed})),
            (std::vector<std::string>{"a 2 cores", "a 64 cores"}));
}

TEST(ReportEntries, AnEarlierStackDoesNotShrinkTheSummary) {
  Result earlier = on_day(1, {run_with("a", {cube_at(1, 16)})});
  earlier.runs[0].device_stack.stack.kernel_driver = "0.9";
  const Report report({earlier, on_day(2, {run_with("a", {cube_at(2)})})});
  EXPECT_EQ(first_conclusion(report), "a reaches 2.00 GFLOP/s.");
}

TEST(ReportEntries, PastTwelveTheOldestStacksAreOnlyHistory) {
  std::vector<Result> results;
  for (int day = 1; day <= 15; ++day) {
    results.push_back(on_day(day, {run_with("a", {cube_at(day)})}));
    results.back().runs[0].device_stack.stack.libraries[0].version = std::to_string(day);
  }
  results[0].runs[0].cases[0].outcome = Outcome::failed;
  const Report report(results);
  EXPECT_EQ(names_in(report).front(), "a 4");
  EXPECT_EQ(all_omissions(report),
            "The rankings leave out 3 earlier stacks; see the history in the HTML report.");
  EXPECT_EQ(report.verdict.code, ExitCode::ok);
}

TEST(Fairness, EachPartitionModeOfACardIsAnEntry) {
  gpuvet::Run whole = run_with("a", {cube_at(8)});
  whole.setup.compute_partition = "SPX";
  gpuvet::Run part = run_with("a", {cube_at(1)});
  part.setup.compute_partition = "CPX";
  const Report report({on_day(1, {whole}), on_day(2, {part})});
  const std::string names = join(names_in(report), "\n");
  EXPECT_TRUE(contains(names, "SPX]"));
  EXPECT_TRUE(contains(names, "CPX]"));
}

}  // namespace
}  // namespace gpuvet::test
