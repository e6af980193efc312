// Writes made-up results for `gpuvet report` to read: a file for each target, stamped as simulated,
// with five rounds of three samples and 2% noise. Each target lacks a few of the shapes.
//   make_lineup FOLDER TARGETS SHAPES

#include <random>

#include <fmt/format.h>

#include "core/os/host.h"
#include "core/text/text.h"
#include "results/format/result_file.h"

namespace gpuvet {
namespace {

Measurement made_up_timing(std::int64_t shape, std::int64_t target, std::mt19937_64& noise) {
  std::mt19937_64 sizes(shape);
  const auto size = [&] { return (16 + sizes() % 16) << sizes() % 10; };
  const std::array dimensions{size(), size(), size()};
  const auto [m, n, k] = dimensions;
  const std::string name = fmt::format("{}x{}x{}", m, n, k);
  Measurement timing{.check = {"gemm/bf16_col_TN_" + name, Outcome::passed},
                     .dtype = "bf16",
                     .shape = name,
                     .flops = 2 * static_cast<double>(m * n * k),
                     .timer = "device-events",
                     .math_mode = "default",
                     .cache_mode = "cold",
                     .bytes = 2 * (m * k + k * n + m * n)};
  const auto strength = [&](std::int64_t stride) {
    return static_cast<double>(target * stride % 7);
  };
  const double nanoseconds = (2000 + 700 * strength(2) +
                              std::max(timing.flops / (3e5 + 7e4 * strength(3)),
                                       static_cast<double>(*timing.bytes) / 3000)) *
                             std::lognormal_distribution(0.0, 0.1)(noise);
  timing.readings["joules"] = 600e-9 * nanoseconds;
  for (int round = 0; round < 5; ++round) {
    const double time = nanoseconds * std::lognormal_distribution(0.0, 0.02)(noise);
    timing.samples.insert(
        timing.samples.end(), 3,
        {round,
         100,
         time,
         time,
         {{"clock_mhz", 1800}, {"temperature_celsius", 60}, {"power_milliwatts", 6e5}}});
  }
  return timing;
}

Result made_up_node(std::int64_t target, std::int64_t shapes) {
  const std::string name = std::array{"cublaslt", "hipblaslt", "cublas", "rocblas"}[target % 4];
  Run run;
  run.label = run.target.name = name;
  run.cases = {{"gemm.exact/bf16", Outcome::passed}};
  run.device_stack.device = {.kind = DeviceKind::gpu,
                             .name = fmt::format("Made-up GPU {}", target / 4 + 1)};
  run.device_stack.stack.simulated = true;
  run.device_stack.stack.libraries = {{"Made-up BLAS", "1.0"}};
  std::mt19937_64 noise(target);
  for (std::int64_t shape = 0; shape < shapes; ++shape) {
    if ((shape + target) % 100 != 99) {
      run.measurements.push_back(made_up_timing(shape, target, noise));
    }
  }
  return {.context = {"2026-01-01T00:00:00.000000Z", fmt::format("node{}", target)},
          .version = gpuvet_version(),
          .simulated = true,
          .runs = {run}};
}

}  // namespace
}  // namespace gpuvet

int main(int argc, char** argv) {
  using namespace gpuvet;
  return run_main("make_lineup", [&] {
    if (argc != 4) {
      throw UsageError("give a folder, a number of targets and a number of shapes");
    }
    for (std::int64_t target = 0; target < parse_integer(argv[2]); ++target) {
      write_result(fs::path(argv[1]) / fmt::format("{:02}.json", target),
                   made_up_node(target, parse_integer(argv[3]).value_or(0)));
    }
    return ExitCode::ok;
  });
}
