#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class ProbeSweeps : public ProgramTest {
 protected:
  /// The measurement with this id in the last run that has one. Fails the test if there is none.
  Measurement find(const std::string& id) const {
    Measurement last;
    for (const gpuvet::Run& run : result_in("r.json").runs) {
      for (const Measurement& measurement : run.measurements) {
        last = measurement.check.id == id ? measurement : last;
      }
    }
    EXPECT_EQ(last.check.id, id) << "the result has no such measurement";
    return last;
  }
};

TEST_F(ProbeSweeps, OccupancyIsBothPredictedAndReported) {
  const Output output = run_on("nvidia", "", "gpuvet bench --sweep occupancy --out r.json");
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
  for (const auto& [id, blocks] : {std::pair{"threads/512", 4},
                                   {"shared_kib/96", 2},
                                   {"held_words/72", 5},
                                   {"register_cap/168", 3},
                                   {"tile/64x64x8_4x8", 5}}) {
    const Measurement measurement = find(std::string("occupancy/") + id);
    EXPECT_EQ(measurement.samples.size(), 15) << id;
    EXPECT_EQ(measurement.occupancy.value_or(OccupancyRecord{}).predicted_blocks, blocks) << id;
    EXPECT_EQ(measurement.occupancy.value_or(OccupancyRecord{}).reported_blocks, blocks) << id;
  }
  EXPECT_EQ(
      find("occupancy/green_context/1_of_2").occupancy.value_or(OccupancyRecord{}).multiprocessors,
      66);
  run("gpuvet report r.json -o r.html");
  EXPECT_TRUE(contains(text_of("r.html"), "<td>occupancy/shared_kib/96"));
}

TEST_F(ProbeSweeps, AKernelOverItsRegisterCapIsNotTimed) {
  // On gfx908 both caps come to two waves, which leave 128 registers.
  const Output output = run_on("amd", R"("devices": [{"architecture": "gfx908"}])",
                               "gpuvet bench --sweep occupancy --out r.json");
  EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
  EXPECT_FALSE(find("occupancy/register_cap/128").samples.empty());
  const Measurement over = find("occupancy/register_cap/96");
  EXPECT_TRUE(over.samples.empty());
  EXPECT_TRUE(contains(over.check.message, "did not keep the cap of 96 registers"));
}

TEST_F(ProbeSweeps, TheDriverSweepTimesAndDescribesEachBenchmark) {
  const Output output = run_on("nvidia", "", "gpuvet bench --sweep driver --out r.json");
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
  // Four launches and the closing event, at 5 us each.
  EXPECT_NEAR(find("driver/empty_launch").samples.at(0).nanoseconds, 25'000.0 / 4, 1);
  EXPECT_EQ(find("driver/init").samples.size(), 5);
  for (const char* name : {"create_handle", "load_module", "launch_latency", "gemm_latency",
                           "allocate", "upload_pageable", "upload_pinned", "download_pageable",
                           "download_pinned", "linear_layer"}) {
    EXPECT_EQ(find(std::string("driver/") + name).samples.size(), 15) << name;
  }
  EXPECT_EQ(find("driver/copy").bytes, 2 << 14);
  EXPECT_EQ(find("driver/fma").flops, 2 * 12 * 16 * 2048 * 4);
  EXPECT_EQ(find("driver/load_ptx").timer, "host-clock");
}

TEST_F(ProbeSweeps, AKernelThatDoesNothingGetsNoTime) {
  const Output output =
      run_with_fault("cuLaunchKernel", "do_nothing", "gpuvet bench --sweep driver --out r.json");
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "gpuvet bench --sweep driver --target tile-cuda"));
  for (const char* id : {"driver/copy", "driver/fma", "driver/load_ptx", "driver/load_module",
                         "driver/init", "driver/gemm_latency", "driver/linear_layer"}) {
    EXPECT_EQ(find(id).check.outcome, Outcome::failed) << id;
  }
  run_with_fault("hipModuleLaunchKernel", "do_nothing",
                 "gpuvet bench --sweep occupancy --out r.json");
  for (const char* id : {"occupancy/threads/256", "occupancy/register_cap/128"}) {
    EXPECT_EQ(find(id).check.outcome, Outcome::failed) << id;
  }
  EXPECT_FALSE(contains(text_of("r.json"), "real_time"));
}

TEST_F(ProbeSweeps, OccupancyNeedsOurOwnKernels) {
  for (const char* command : {"gpuvet bench", "gpuvet-bench"}) {
    const Output output = run(command + std::string(" --sweep occupancy --target eigen"));
    EXPECT_EQ(output.code, 2);
    EXPECT_TRUE(contains(output.err, "use tile-cuda, tile-hip or tile-opencl, not eigen"));
  }
}

TEST_F(ProbeSweeps, OwnKernelsMeasureTheRooflineForALibrary) {
  const Output output = run_on("nvidia", "", "gpuvet bench --shapes smoke --out r.json");
  EXPECT_EQ(find("roof/f32").samples.size(), 15);
  // The libraries' tables come before that of the target that measured the roofline.
  const std::size_t own_table = output.out.find("tile-cuda (simulated)");
  ASSERT_NE(own_table, std::string::npos) << output.out;
  EXPECT_TRUE(contains(output.out.substr(0, own_table), "% of roofline"));
}

}  // namespace
}  // namespace gpuvet::test
