#include "tests/support/sample_results.h"

namespace gpuvet::test {

Run sample_run(const std::string& target, const std::vector<double>& round_times) {
  Measurement measurement{.check = {"gemm/f32_col_NN_8x8x8", Outcome::passed},
                          .dtype = "f32",
                          .shape = "8x8x8",
                          .flops = 1024,
                          .timer = "device-events",
                          .math_mode = "default",
                          .cache_mode = "warm"};
  for (const double time : round_times) {
    measurement.samples.push_back({static_cast<int>(measurement.samples.size()), 10, time, 50});
  }
  return {.label = target,
          .target = {target},
          .device_stack = {{0, DeviceKind::gpu, "Example GPU", "GPU-00", "sm_90", 1 << 30},
                           {false,
                            "1.0",
                            {{"ExampleBLAS", "2.0", "/lib/example.so", "a test", "plain"}}}},
          .cases = {{"gemm.exact/one", Outcome::passed}},
          .measurements = {measurement},
          .sweep_cost = {2, 0.25}};
}

Result sample_result(std::vector<Run> runs) {
  return {.context = {"2026-01-31T14:05:00.000000Z", "node", "/bin/gpuvet", 2, 3000, false},
          .version = "0.1.0",
          .kernel = "6.1.0",
          .settings = {.shape_set = "default", .tier = "quick", .filter = "*"},
          .runs = std::move(runs)};
}

}  // namespace gpuvet::test
