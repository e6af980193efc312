#include <cmath>
#include <set>

#include "bench/trial.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class Sweep : public ProgramTest {
 protected:
  std::vector<Measurement> measurements() const {
    return result_in("r.json").runs.at(0).measurements;
  }

  const std::string bench_ = "gpuvet bench --out r.json --shape 40x30x20";
};

TEST_F(Sweep, RecordsTheDevicesClockForOneCall) {
  // The simulated clock charges 5 us an operation, and here 24 us for the work.
  for (const char* vendor : {"nvidia", "amd"}) {
    const Output output = run_on(vendor, R"("speed_gflops": 2)", bench_ + " --dtype f64");
    EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
    const Measurement measurement = measurements().at(0);
    EXPECT_EQ(measurement.check.id, "gemm/f64_col_NN_40x30x20");
    EXPECT_EQ(measurement.flops, 48'000);
    EXPECT_EQ(measurement.timer, "device-events");
    std::multiset<int> rounds;
    for (const Sample& sample : measurement.samples) {
      const double closing_event = 5000.0 / static_cast<double>(sample.calls);
      EXPECT_NEAR(sample.nanoseconds, 29'000 + closing_event, 0.1);
      rounds.insert(sample.round);
    }
    EXPECT_EQ(rounds, (std::multiset{0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4}));
  }
}

TEST_F(Sweep, RecordsNoTimeForAWrongAnswer) {
  for (const auto& [action, message] : {std::pair{"wrong_element", "C(39, 29)"},
                                        {"skip_tail", "unwritten"},
                                        {"low_precision", "within"}}) {
    EXPECT_EQ(run_with_fault("cublasSgemm_v2", action, bench_ + " --target cublas").code, 1);
    EXPECT_TRUE(contains(measurements().at(0).check.message, message));
    EXPECT_FALSE(contains(text_of("r.json"), "real_time"));
  }
}

TEST_F(Sweep, ALaterFailureVoidsTheEarlierSamples) {
  // The fourth fill poisons the third sample.
  EXPECT_EQ(run_with_fault("cudaMemsetAsync", "fail", bench_, R"("status": 1, "nth": 4)").code, 1);
  EXPECT_TRUE(measurements().at(0).samples.empty());
}

TEST_F(Sweep, ACrashCostsOnlyItsOwnShape) {
  EXPECT_EQ(run_with_fault("cublasSgemm_v2", "crash", bench_ + " --dtype f32 --dtype f64").code, 1);
  const std::vector<Measurement> both = measurements();
  EXPECT_EQ(both.at(0).check.message,
            "the worker was killed by signal 11 (Segmentation fault) in this case");
  EXPECT_EQ(both.at(0).shape, "40x30x20");
  EXPECT_EQ(both.at(1).samples.size(), 15);
}

TEST_F(Sweep, ACrashBetweenShapesIsNotBlamedOnAnother) {
  EXPECT_EQ(run_with_fault("cudaFreeHost", "crash", bench_ + " --shape 8x8x8").code, 1);
  EXPECT_EQ(measurements().size(), 2);
  EXPECT_EQ(measurements().at(0).check.outcome, Outcome::failed);
}

TEST_F(Sweep, AShapeThatDoesNotFitIsSkippedWithItsSize) {
  const Output output = run("gpuvet bench --target eigen --shape 2000000000x2000000000x2000000000");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "needs 41.6 EiB of device memory"));
}

TEST_F(Sweep, WorksAloneWithGoogleBenchmarksFlags) {
  const Output output =
      run("gpuvet-bench --target eigen --shapes smoke --benchmark_filter=_32x32x32 "
          "--benchmark_repetitions=2 --benchmark_format=json");
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(output.out, R"("repetition_index": 1)"));
  EXPECT_FALSE(contains(output.out, R"("repetition_index": 2)"));
  EXPECT_FALSE(contains(output.out, "64x64x64"));
}

TEST_F(Sweep, OneWrongElementShowsEvenAtVeryLongK) {
  EXPECT_EQ(
      run_with_fault("cublasSgemm_v2", "wrong_element", "gpuvet bench --shape 2x2x131072").code, 1);
}

TEST_F(Sweep, OneRealCallDoesNotVouchForAWholeRun) {
  const Output output =
      run("gpuvet bench --shape 8x8x8 --target blas@" + fake_blas("skips_repeats"));
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "elements wrong"));
}

TEST(DeviceClock, MustAgreeWithTheHosts) {
  const auto plausible = [](double device) {
    return bench::is_plausible(Seconds(device), Seconds(1));
  };
  EXPECT_TRUE(plausible(0.99));
  for (const double device : {2.0, 0.001, 0.0, -1.0, std::nan("")}) {
    EXPECT_FALSE(plausible(device)) << device;
  }
}

}  // namespace
}  // namespace gpuvet::test
