#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class Telemetry : public ProgramTest {
 protected:
  Output bench(const std::string& device, const std::string& more = "") const {
    return run_on("nvidia", R"("devices": [{)" + device + "}]" + more,
                  "gpuvet bench --target cublas --shape 8x8x8 --out r.json");
  }
  gpuvet::Run first_run() const { return result_in("r.json").runs.at(0); }
  Sample first_sample() const { return first_run().measurements.at(0).samples.at(0); }
  std::string compared_with_itself() const { return run("gpuvet compare r.json r.json").out; }
};

TEST_F(Telemetry, ThePowerCapIsRecordedAndNotFlagged) {
  const Output output = bench(
      R"("readings": {"throttle_reasons": 4, "sm_clock_mhz": 1410, "temperature_celsius": 71, "ecc_mode": 0})");
  EXPECT_TRUE(contains(output.out, "while timed: 1410 MHz, 71 C, 70 W"));
  EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
  EXPECT_EQ(first_run().setup, (DeviceSetup{false, "", 350'000}));
  EXPECT_EQ(first_sample().throttle_reasons, std::vector<std::string>{"power-cap"});
  EXPECT_TRUE(first_sample().flags.empty());
  EXPECT_TRUE(contains(compared_with_itself(), "unchanged"));
}

TEST_F(Telemetry, HeatIsFlagged) {
  EXPECT_TRUE(contains(bench(R"("readings": {"throttle_reasons": 68})").out,
                       "flagged throttled: 15 of 15 samples"));
  EXPECT_TRUE(contains(compared_with_itself(), "inconclusive: the device was throttled"));
}

TEST_F(Telemetry, ABusyDeviceIsInconclusive) {
  bench(R"("readings": {"other_processes": 2})");
  EXPECT_EQ(first_sample().telemetry.at("other_processes"), 2);
  EXPECT_TRUE(contains(compared_with_itself(), "inconclusive: another process was on the device"));
  EXPECT_EQ(run("gpuvet compare r.json r.json --strict").code, 1);
}

TEST_F(Telemetry, AMigInstanceHasItsProfileAndItsGpusSensors) {
  bench(R"("name": "NVIDIA H100 MIG 1g.10gb", "mig_uuid": "MIG-00112233445566778899aabbccddeeff")");
  EXPECT_EQ(first_run().setup, (DeviceSetup{true, "1g.10gb", 350'000}));
  EXPECT_EQ(first_sample().telemetry.at("temperature_celsius"), 35);
}

TEST_F(Telemetry, ABrokenNvmlCostsOnlyTheReadings) {
  for (const char* call : {"nvmlInit_v2", "nvmlDeviceGetHandleByUUID"}) {
    const Output output =
        bench("", std::string(R"(, "faults": [{"action": "fail", "status": 999, "call": ")") +
                      call + "\"}]");
    EXPECT_EQ(output.code, 0);
    EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
    EXPECT_TRUE(first_sample().telemetry.empty());
  }
}

}  // namespace
}  // namespace gpuvet::test
