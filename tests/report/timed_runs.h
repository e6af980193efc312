#pragma once

#include <fmt/format.h>

#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {

/// A square GEMM that ran at exactly `gflops` in each of five rounds.
inline Measurement cube_at(double gflops, int size = 8, const std::string& dtype = "f32") {
  Measurement cube = sample_run().measurements.front();
  cube.shape = fmt::format("{0}x{0}x{0}", size);
  cube.check.id = fmt::format("gemm/{}_col_NN_{}", dtype, cube.shape);
  cube.dtype = dtype;
  cube.flops = 2.0 * size * size * size;
  cube.bytes = 12 * size * size;
  cube.samples.clear();
  for (int round = 0; round < 5; ++round) {
    cube.samples.push_back({round, 1, cube.flops / gflops});
  }
  return cube;
}

inline gpuvet::Run run_with(const std::string& target, std::vector<Measurement> timings) {
  gpuvet::Run run = sample_run(target);
  run.measurements = std::move(timings);
  return run;
}

inline Result on_day(int day, std::vector<gpuvet::Run> runs, const std::string& host = "node") {
  Result result = sample_result(std::move(runs));
  result.context.date = fmt::format("2026-03-{:02}T00:00:00.000000Z", day);
  result.context.host_name = host;
  return result;
}

}  // namespace gpuvet::test
