#include "results/compare/rounds.h"
#include "results/format/result_file.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

class Stopping : public ProgramTest {
 protected:
  Stopping() { leave_earlier_pass(); }

  void leave_earlier_pass() const {
    for (const char* name : {"result.json", "summary.md", "report.html", "junit.xml"}) {
      write_file_atomically(path("out") / name, "earlier PASS");
    }
  }

  /// Runs two cases, of which the second hangs, and signals gpuvet once it has written any failure.
  /// The exit code is gpuvet's, or 99 if a worker outlives it.
  Output interrupt(const std::string& signal, const std::string& first_case_fault) const {
    write_file_atomically(path("interrupt"), R"(
      set -m # Or a background job would ignore SIGINT.
      gpuvet run --target cublas --filter 'gemm.exact/f??_col_NN_1x1x1' --out out & parent=$!
      until worker=$(grep -ls gpuvet-conform $(sed 's|[0-9][0-9]*|/proc/&/comm|g' /proc/$parent/task/$parent/children) /dev/null) &&
        { [ -z "$2" ] || grep -qs wrong-result out/result.json; }
      do sleep 0.05; done
      if [ $1 = INT ]; then kill -INT -- -$parent; else kill -$1 $parent; fi # As a terminal does.
      wait $parent
      code=$?
      for _ in $(seq 600); do
        grep -qs '^State:.[^Z]' "${worker%comm}status" || exit $code
        sleep 0.05
      done
      exit 99)");
    const std::string more =
        first_case_fault.empty()
            ? ""
            : R"(, {"call": "cublasSgemm_v2", "action": ")" + first_case_fault + "\"}";
    return run_on("nvidia",
                  R"("faults": [{"call": "cublasDgemm_v2", "action": "hang"})" + more + "]",
                  "bash interrupt " + signal + ' ' + first_case_fault);
  }
};

TEST_F(Stopping, ASignalGivesIncompleteReportsAndLeavesNoWorker) {
  for (const std::string signal : {"TERM", "INT", "HUP"}) {
    leave_earlier_pass();
    EXPECT_EQ(interrupt(signal, "").code, 4);
    EXPECT_TRUE(text_of("out/summary.md")
                    .starts_with("## gpuvet: INCOMPLETE (simulated): stopped by SIG" + signal));
    EXPECT_TRUE(contains(text_of("out/junit.xml"), "<failure"));
    EXPECT_EQ(count(result_in("out").runs.at(0).cases, Outcome::failed), 0);
    EXPECT_EQ(list_folder(path("out")).size(), 4);
  }
  EXPECT_EQ(run("gpuvet compare out out").code, 4);
}

TEST_F(Stopping, AFindingSurvivesAnySignal) {
  EXPECT_EQ(interrupt("TERM", "wrong_element").code, 1);
  EXPECT_TRUE(
      contains(text_of("out/summary.md"), "FAIL (simulated): 1 failure on cublas; stopped"));
  leave_earlier_pass();
  EXPECT_EQ(interrupt("KILL", "wrong_element").code, 128 + 9);
  EXPECT_EQ(verdict_of(result_in("out")).code, ExitCode::finding);
  EXPECT_NE(result_in("out").incomplete, "");
  EXPECT_FALSE(fs::exists(path("out/summary.md")));
}

TEST_F(Stopping, NoErrorLeavesAnEarlierPassAndTheEarlierResultIsKept) {
  for (const char* command :
       {"gpuvet run --out out --waivers absent.json", "gpuvet run --out out --target nothing",
        "gpuvet run --out out --typo", "GPUVET_OUT=out gpuvet run --jobs 0"}) {
    leave_earlier_pass();
    EXPECT_EQ(run(command).code, 2);
    EXPECT_EQ(list_folder(path("out")), std::vector{path("out/result.json.previous")}) << command;
  }
  leave_earlier_pass();
  run("gpuvet run --out out --help");
  EXPECT_EQ(text_of("out/summary.md"), "earlier PASS");
}

TEST_F(Stopping, ATimeLimitBeforeEverythingHasRunIsIncomplete) {
  for (const std::string command :
       {"run --out out --filter f64", "bench --dtype f64 --out out/result.json"}) {
    const Output output = run_with_fault("cublasDgemm_v2", "hang",
                                         "gpuvet " + command + " --target cublas --time-limit 1");
    EXPECT_EQ(output.code, 4);
    EXPECT_TRUE(contains(output.out, "the time limit of 1 s ended before everything had run once"));
    EXPECT_NE(result_in("out").incomplete, "");
  }
}

TEST_F(Stopping, AnIncompleteResultIsNoBaseline) {
  EXPECT_EQ(run("gpuvet run --target eigen --out out --time-limit 0.001").code, 4);
  EXPECT_TRUE(contains(run("gpuvet baseline save out").err, "its verdict is INCOMPLETE"));
}

TEST_F(Stopping, ATimeLimitThatOnlyEndsLaterRoundsIsAPass) {
  // The warm-ups make all 40 rounds take over 20 s on a machine of any speed.
  const Output output =
      run("gpuvet bench --target eigen --shape 8x8x8 --warm-up 0.5 --precision 0.000001 --budget "
          "999 --time-limit 15");
  EXPECT_EQ(output.code, 0) << output.out;
  EXPECT_TRUE(contains(output.err, "the time limit ended after"));
}

TEST_F(Stopping, EveryTargetIsTimedOnceBeforeAnyIsTimedAgainAndALaterHangIsNoPass) {
  // The library's second process hangs, so the time limit ends the second round.
  const std::string library = "blas@" + fake_blas("hangs_second_time");
  const Output output = run("gpuvet bench --shape 8x8x8 --time-limit 15 --out r.json --target " +
                            library + " --target eigen");
  EXPECT_EQ(output.code, 4) << output.out;
  EXPECT_TRUE(contains(output.out, "the time limit ended while blas was not answering"));
  const Result result = result_in("r.json");
  ASSERT_EQ(result.runs.size(), 2);
  for (const gpuvet::Run& timed : result.runs) {
    EXPECT_EQ(round_times(timed.measurements.at(0)).size(), 1);
  }
}

TEST_F(Stopping, TooFewRoundsUnderATimeLimitGiveNoVerdictAndNoBaseline) {
  Result result = sample_result({sample_run("cublas", {1000})});
  result.settings.time_limit_seconds = 60;
  write_result(path("r.json"), result);
  EXPECT_TRUE(
      contains(run("gpuvet compare r.json r.json").out,
               "INCOMPLETE: 1 timing inconclusive, since --time-limit left too few rounds"));
  const Output saving = run("gpuvet baseline save r.json");
  EXPECT_EQ(saving.code, 2);
  EXPECT_TRUE(contains(saving.err, "--time-limit left fewer than 5 rounds"));
}

TEST_F(Stopping, AHungGpuDoesNotHoldUpTheOthers) {
  const Output output = run_on("nvidia", R"("devices": [{}, {}], "faults": [
      {"call": "cublasSgemm_v2", "action": "hang", "device": 0}])",
                               "gpuvet conform --target cublas --case gemm.exact/f32_col_NN_1x1x1 "
                               "--time-limit 15 --out r.json");
  EXPECT_EQ(output.code, 4);
  EXPECT_EQ(count(result_in("r.json").runs.at(1).cases, Outcome::passed), 1);
}

}  // namespace
}  // namespace gpuvet::test
