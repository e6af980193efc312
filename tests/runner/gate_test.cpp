#include "runner/gate.h"

#include "results/format/result_file.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

Verdict verdict_from(const BaselineStore& store, const Result& result) {
  const Comparison comparison =
      gpuvet::Gate(store, {.reference = Reference::named_store}, result).compare(result);
  return verdict_of(result, &comparison);
}

class Gate : public ProgramTest {
 protected:
  /// A threshold that no noise reaches: these tests are about the plumbing.
  const std::string run_ =
      "gpuvet run --target eigen --filter 7x5x3 --shape 8x8x8 --threshold 100000";
};

TEST_F(Gate, ASecondRunComparesItselfWithTheSavedBaseline) {
  EXPECT_TRUE(contains(run(run_).out, "not compared: gpuvet-baselines has no baseline for eigen"));
  EXPECT_EQ(run("gpuvet baseline save gpuvet-out/result.json").code, 0);
  const Output second = run(run_);
  EXPECT_EQ(second.code, 0);
  EXPECT_TRUE(contains(second.out, "eigen, against the result of"));
  EXPECT_TRUE(contains(text_of("gpuvet-out/report.html"), "Against the baselines"));
  EXPECT_TRUE(run("gpuvet baseline list").out.starts_with("current"));
  EXPECT_EQ(run("gpuvet baseline list | wc -l").out, "2\n");  // Running moved nothing.
}

TEST_F(Gate, ARegressionFailsTheRunAndItsReports) {
  run(run_);
  Result impossible = result_in("gpuvet-out");
  for (Sample& sample : impossible.runs.at(0).measurements.at(0).samples) {
    sample.nanoseconds = 0.001;
  }
  write_result(path("fast.json"), impossible);
  run("gpuvet baseline save fast.json --baselines store");
  EXPECT_EQ(run("GPUVET_BASELINES=store " + run_ + "e-3").code, 1);
  EXPECT_TRUE(contains(text_of("gpuvet-out/junit.xml"), "<failure message=\"regressed"));
  run("gpuvet report gpuvet-out -o again.html");
  for (const char* report : {"gpuvet-out/report.html", "again.html"}) {
    EXPECT_TRUE(contains(text_of(report), "FAIL: 1 timing regressed"));
  }
}

TEST_F(Gate, AStoreThatWasNamedMustHaveABaseline) {
  const Output output = run(run_ + " --baselines typo");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "UNAVAILABLE: typo has no baseline for 1 timing of eigen"));
  EXPECT_EQ(result_in("gpuvet-out").runs.size(), 1);
}

TEST_F(Gate, CompareTakesFilesRunFoldersAndStores) {
  write_result(path("old.json"), sample_result());
  write_result(path("new/result.json"), sample_result({sample_run("cublas", {1200, 1201, 1199})}));
  run("gpuvet baseline save old.json --baselines store");
  EXPECT_EQ(run("gpuvet compare old.json new").code, 1);
  EXPECT_EQ(run("gpuvet compare store new/result.json").code, 1);
  EXPECT_EQ(run("gpuvet compare store new --threshold 25%").code, 0);
  EXPECT_TRUE(contains(run("gpuvet compare new store").out, "improved"));
}

TEST_F(Gate, ComparingNothingIsNoPass) {
  Result other = sample_result({sample_run("blis")});
  other.settings.targets = {"blis"};
  write_result(path("a.json"), sample_result());
  write_result(path("b.json"), other);
  const Output output = run("gpuvet compare a.json b.json");
  EXPECT_EQ(output.code, 4);
  EXPECT_TRUE(output.out.starts_with("INCOMPLETE: the old result has nothing to compare"));
}

TEST_F(Gate, ABaselineWithNoneOfTheTimingsGatesNothing) {
  run("gpuvet conform --target eigen --filter 7x5x3 --out c.json; gpuvet baseline save c.json "
      "--baselines store");
  EXPECT_EQ(run(run_ + " --baselines store").code, 3);
}

TEST_F(Gate, ADeviceThatHasGoneIsMissedUntilTheNextSave) {
  run(run_);
  Result two_devices = result_in("gpuvet-out");
  gpuvet::Run second = two_devices.runs.at(0);
  second.label = "eigen:1";
  second.device_stack.device.index = 1;
  two_devices.runs.push_back(second);
  write_result(path("two.json"), two_devices);
  run("gpuvet baseline save two.json");
  const Output output = run(run_);
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "no longer run: eigen: 1 device, where the old result has 2"));
  EXPECT_EQ(run("gpuvet baseline save gpuvet-out").code, 2);
  EXPECT_EQ(run("gpuvet baseline save gpuvet-out --force").code, 0);
  EXPECT_EQ(run(run_).code, 0);
}

TEST_F(Gate, ChecksTheNewLibraryAndTimesItBesideTheOldWhileThatIsInstalled) {
  run("mkdir old new && cp " + fake_blas("fortran_only") + " old/libblas.so.3 && cp " +
      fake_blas("crashes_at_one") + " new/libblas.so.3");
  const std::string command =
      " gpuvet run --target blas --filter 'gemm.exact/f32_col_NN_7x5x3' --shape 8x8x8 --budget 0 "
      "--threshold 100000";
  run("LD_LIBRARY_PATH=$PWD/old" + command + "; gpuvet baseline save gpuvet-out");
  const std::string upgraded = "LD_LIBRARY_PATH=$PWD/new" + command;
  const Output output = run(upgraded);
  EXPECT_EQ(output.code, 0);
  EXPECT_EQ(result_in("gpuvet-out").runs.at(0).device_stack.stack.libraries.at(0).path,
            path("new/libblas.so.3"));
  EXPECT_TRUE(contains(output.out, "blas, timed in turns with its baseline's library"));
  EXPECT_TRUE(contains(output.out, "at " + path("old/libblas.so.3").string()));
  EXPECT_EQ(run(upgraded + " --shape 8x1x8").code, 1);

  EXPECT_TRUE(contains(run("cp new/* old && " + upgraded).out, "now holds another release"));
  EXPECT_FALSE(contains(run("rm -r old && " + upgraded).out, "baseline's library"));
}

TEST_F(Gate, ACardWithAnotherPowerLimitBorrowsNoBaseline) {
  Result node = sample_result();
  node.runs[0].setup.power_limit_milliwatts = 700'000;
  const BaselineStore store(path("store"));
  store.save(node);
  gpuvet::Run& capped = node.runs.emplace_back(sample_run("cublas", {2000, 2001}));
  capped.label = "cublas:1";
  capped.device_stack.device.uuid = "GPU-11";
  capped.setup.power_limit_milliwatts = 350'000;
  EXPECT_TRUE(contains(gpuvet::Gate(store, {}, node).describe_choices(node),
                       "baseline for cublas, the last saved for this UUID"));
  EXPECT_EQ(verdict_from(store, node).code, ExitCode::unavailable);
  EXPECT_TRUE(verdict_from(store, node).reason.ends_with("no baseline for 1 timing of cublas:1"));
}

TEST_F(Gate, ANodeThatFellBackToItsCpuFailsThoughAnotherHasABaselineForThat) {
  const BaselineStore store(path("store"));
  store.save(sample_result());
  Result on_cpu = sample_result({sample_run("openblas")});
  on_cpu.runs[0].device_stack.device = {.kind = DeviceKind::cpu, .name = "Some CPU"};
  on_cpu.context.host_name = "a runner with no GPU";
  store.save(on_cpu);
  EXPECT_EQ(verdict_from(store, on_cpu).code, ExitCode::ok);
  on_cpu.context.host_name = "node";
  EXPECT_EQ(verdict_from(store, on_cpu).code, ExitCode::finding);
}

TEST_F(Gate, ATargetThatWasDroppedOnPurposeIsNotMissedByCompare) {
  write_result(path("both.json"), sample_result({sample_run(), sample_run("cublaslt")}));
  Result later = sample_result();
  later.context.date = "2026-02-01T00:00:00.000000Z";
  write_result(path("one.json"), later);
  run("gpuvet baseline save both.json --baselines store");
  EXPECT_EQ(run("gpuvet compare store one.json").code, 1);
  run("gpuvet baseline save one.json --baselines store");
  EXPECT_EQ(run("gpuvet compare store one.json").code, 0);
}

TEST_F(Gate, TheRoofsAloneGateNothing) {
  Result result = sample_result();
  result.runs[0].measurements.push_back(result.runs[0].measurements[0]);
  result.runs[0].measurements[1].check.id = "roof/f32";
  const BaselineStore store(path("store"));
  store.save(result);
  result.runs[0].measurements[0].cache_mode = "cold";
  EXPECT_EQ(verdict_from(store, result).code, ExitCode::unavailable);
}

}  // namespace
}  // namespace gpuvet::test
