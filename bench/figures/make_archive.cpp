// Writes made-up results for `gpuvet history` to read: 200 timings each, of five rounds with 1%
// noise, and a new version every 50 results. From version 7 on, one timing is 20% slower.
//   make_archive FOLDER RESULTS

#include <random>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/format/result_file.h"

namespace gpuvet {
namespace {

Result made_up_result(std::int64_t number, std::mt19937_64& random) {
  const std::int64_t version = number / 50;
  Run run{.label = "cublas",
          .target = {"cublas"},
          .device_stack = {
              {.kind = DeviceKind::gpu, .name = "Made-up GPU"},
              {.simulated = true, .libraries = {{"Made-up BLAS", std::to_string(version)}}}}};
  std::lognormal_distribution noise(0.0, 0.01);
  for (int size = 1; size <= 200; ++size) {
    Measurement& measurement = run.measurements.emplace_back(Measurement{
        .check = {fmt::format("gemm/f32_col_NN_{0}x{0}x{0}", 32 * size), Outcome::passed},
        .flops = 1e9});
    for (int round = 0; round < 5; ++round) {
      const double time = 1000 * size * noise(random) * (size == 100 && version >= 7 ? 1.2 : 1);
      measurement.samples.insert(measurement.samples.end(), 3, {round, 100, time, time});
    }
  }
  return {.context = {.date = fmt::format("{}-01-01T00:00:00.000000Z", 2000 + number)},
          .simulated = true,
          .runs = {run}};
}

}  // namespace
}  // namespace gpuvet

int main(int argc, char** argv) {
  using namespace gpuvet;
  return run_main("make_archive", [&] {
    if (argc != 3) {
      throw UsageError("give a folder and a number of results");
    }
    std::mt19937_64 random(1);
    for (std::int64_t number = 0; number < parse_integer(argv[2]); ++number) {
      write_result(fs::path(argv[1]) / fmt::format("{}.json", number),
                   made_up_result(number, random));
    }
    return ExitCode::ok;
  });
}
