#include <cmath>

#include <fmt/format.h>

#include "results/compare/rounds.h"
#include "results/format/result_file.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class ForeignFile : public ProgramTest {
 protected:
  void write(const std::string& name, const std::string& rows) const {
    write_file_atomically(path(name),
                          R"({"context": {"num_cpus": 4}, "benchmarks": [)" + rows + "]}");
  }
  std::vector<Measurement> read(const std::string& rows) const {
    write("a.json", rows);
    return read_any_result(path("a.json")).runs.at(0).measurements;
  }
};

TEST_F(ForeignFile, OldAggregatesAndFitsAreNotRepetitions) {
  const std::vector<Measurement> all = read(R"(
      {"name": "sort/8", "real_time": 2, "time_unit": "us"}, {"name": "sort/8", "real_time": 3000},
      {"name": "sort/8_mean", "real_time": 2500}, {"name": "sort/8_stddev", "real_time": 707},
      {"name": "sort_BigO", "real_coefficient": 4.2}, {"name": "sort_RMS", "rms": 0.1})");
  ASSERT_EQ(all.size(), 1);
  EXPECT_EQ(round_times(all[0]), (std::vector<double>{2000, 3000}));
}

TEST_F(ForeignFile, AggregatesAloneGiveTheSpread) {
  std::string rows;
  for (const auto& [aggregate, time] : {std::pair{"mean", 10.0}, {"stddev", 0.1}, {"cv", 0.01}}) {
    rows += fmt::format(
        R"({}{{"name": "a_{}", "run_name": "a", "run_type": "aggregate", "repetitions": 9,
                            "aggregate_name": "{}", "real_time": {}, "time_unit": "ms"}})",
        rows.empty() ? "" : ",", aggregate, aggregate, time);
  }
  const LogSummary summary = summarise_rounds(read(rows).at(0));
  EXPECT_EQ(summary.count, 9);
  EXPECT_NEAR(std::exp(summary.mean), 1e7, 1e3);
  EXPECT_NEAR(std::sqrt(summary.variance()), 0.01, 1e-5);
}

TEST_F(ForeignFile, ErrorsSkipsAndNaNsAreNotTimes) {
  const std::vector<Measurement> all = read(R"(
      {"name": "NaN \"a\": inf", "run_type": "iteration", "real_time": 5, "rate": -Infinity,
       "a": inf, "b":-inf, "c":  nan, "d": -nan},
      {"name": "a_mean", "run_type": "iteration", "real_time": NaN},
      {"name": "b", "error_occurred": true, "error_message": "no device", "real_time": 0},
      {"name": "c", "skipped": true, "skip_message": "later", "real_time": 0})");
  EXPECT_EQ(all.at(0).check, (CaseResult{"NaN \"a\": inf", Outcome::passed}));
  EXPECT_EQ(all.at(1).check, (CaseResult{"a_mean", Outcome::skipped, "it has no time"}));
  EXPECT_EQ(all.at(2).check, (CaseResult{"b", Outcome::failed, "no device"}));
  EXPECT_EQ(all.at(3).check, (CaseResult{"c", Outcome::skipped, "later"}));
}

TEST_F(ForeignFile, OneTimeShowsOnlyALargeChange) {
  write("old.json", R"({"name": "a", "real_time": 100})");
  for (const auto& [row, code] : {std::pair{R"({"name": "a", "real_time": 130})", 4},
                                  {R"({"name": "a", "real_time": 200})", 1},
                                  {R"({"name": "other", "real_time": 100})", 4},
                                  {R"({"name": "a", "real_time": 1, "time_unit": "h"})", 2}}) {
    write("new.json", row);
    EXPECT_EQ(run("gpuvet compare old.json new.json").code, code) << row;
  }
  write("new.json", R"({"name": "a", "real_time": NaN})");
  EXPECT_EQ(run("gpuvet compare new.json new.json").code, 3);
  EXPECT_EQ(run("gpuvet baseline save old.json").code, 2);
}

}  // namespace
}  // namespace gpuvet::test
