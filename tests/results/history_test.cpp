#include "results/store/history.h"

#include <random>

#include <fmt/format.h>

#include "results/format/result_file.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

class Histories : public ProgramTest {
 protected:
  /// Adds results whose file names sort in the opposite order to their dates.
  void add(const std::string& version, double time, int runs = 1,
           Outcome outcome = Outcome::passed) {
    for (int i = 0; i < runs; ++i) {
      const double own = time * std::lognormal_distribution(0.0, noise_)(random_);
      Result result =
          sample_result({sample_run("cublas", {own, own * 1.001, own * 0.999, own, own})});
      result.context.date = fmt::format("{}-01-01T00:00:00Z", 2000 + ++results_);
      result.runs[0].device_stack.stack.libraries[0].version = version;
      result.runs[0].cases[0].outcome = outcome;
      write_result(path(fmt::format("all/{}/result.json", 999 - results_)), result);
    }
  }
  std::vector<Step> steps() const {
    return find_steps(read_archive(path("all")).series.at(0), 5).steps;
  }

  double noise_ = 1e-6;
  int results_ = 0;
  std::mt19937_64 random_{1};
};

TEST_F(Histories, NameTheVersionOfEachStep) {
  for (const auto& [version, time] :
       {std::pair{"1", 1000}, {"2", 1010}, {"3", 1200}, {"4", 1210}, {"5", 900}}) {
    add(version, time);
  }
  const std::vector<Step> found = steps();
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].stack_changes, std::vector<std::string>{"ExampleBLAS: 2 -> 3"});
  EXPECT_EQ(found[0].speeds.at(0).verdict, SpeedVerdict::regressed);
  EXPECT_EQ(found[1].speeds.at(0).verdict, SpeedVerdict::improved);
  EXPECT_TRUE(contains(run("gpuvet history all").out, "step at ExampleBLAS 5, kernel driver 1.0"));
}

TEST_F(Histories, AStepBelongsToItsStackEvenIfTheFirstRunHasNoTimings) {
  add("1", 1000);
  add("2", 2000, 2);
  Result checks_only = read_result(path("all/997/result.json"));
  checks_only.runs[0].measurements.clear();
  write_result(path("all/997/result.json"), checks_only);
  ASSERT_EQ(steps().size(), 1);
  EXPECT_EQ(steps()[0].stack_changes, std::vector<std::string>{"ExampleBLAS: 1 -> 2"});
}

TEST_F(Histories, SmallStepsAddUp) {
  for (const auto& [version, time] :
       {std::pair{"1", 1000}, {"2", 1030}, {"3", 1065}, {"4", 1070}}) {
    add(version, time);
  }
  ASSERT_EQ(steps().size(), 1);
  EXPECT_NEAR(steps()[0].gradual.at(0).time.ratio, 1.065, 1e-3);
}

TEST_F(Histories, NoiseBetweenRunsIsNoStepButALastingChangeIs) {
  noise_ = 0.05;
  for (int version = 0; version < 5; ++version) {
    add(std::to_string(version), 1000, 10);
  }
  EXPECT_TRUE(steps().empty());
  add("4", 1500, 10);
  ASSERT_EQ(steps().size(), 1);
  EXPECT_TRUE(steps()[0].date.starts_with("2051"));
  EXPECT_TRUE(steps()[0].stack_changes.empty());
}

TEST_F(Histories, TwoStacksThatTakeTurnsMakeOneStep) {
  for (int night = 0; night < 4; ++night) {
    add("1", 1000);
    add("2", 2000);
  }
  EXPECT_EQ(steps().size(), 1);
}

TEST_F(Histories, FollowACaseAcrossARunThatSkippedIt) {
  add("1", 1000);
  add("2", 1000, 1, Outcome::skipped);
  add("3", 1000, 1, Outcome::failed);
  add("4", 1000);
  const std::vector<Step> found = steps();
  ASSERT_EQ(found.size(), 2);
  EXPECT_TRUE(found[0].versions.starts_with("ExampleBLAS 3"));
  EXPECT_EQ(found[0].newly_failing.at(0).id, "gemm.exact/one");
  EXPECT_EQ(found[1].newly_passing.size(), 1);
}

TEST_F(Histories, ABadFileIsNamedAndACopyCountsOnce) {
  add("1", 1000, 2);
  run("cp -r all/998 all/copy && echo '{' >all/broken.json");
  const Output output = run("gpuvet history all");
  EXPECT_EQ(output.code, 2);
  EXPECT_TRUE(contains(output.out, "no step shown in 2 runs of 1 stack"));
  EXPECT_TRUE(contains(output.err, "all/broken.json is not a usable result"));
  EXPECT_TRUE(contains(run("mkdir none && gpuvet history none").err, "holds no result"));
}

TEST_F(Histories, EachPartitionModeHasItsOwnSeries) {
  for (const std::string mode : {"", "SPX", "CPX"}) {
    Result result = sample_result();
    result.context.date = fmt::format("{}-01-01T00:00:00Z", 2000 + ++results_);
    result.runs[0].setup.compute_partition = mode;
    write_result(path(fmt::format("all/{}/result.json", results_)), result);
  }
  const std::vector<Series> series = read_archive(path("all")).series;
  ASSERT_EQ(series.size(), 2);
  EXPECT_NE(series[0].title, series[1].title);
  EXPECT_EQ(series[0].points.size() + series[1].points.size(), 3);
}

}  // namespace
}  // namespace gpuvet::test
