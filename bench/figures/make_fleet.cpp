// Writes made-up results for `gpuvet fleet` to read, and prints the anomalies that it planted. Each
// node has four GPUs of one of two models, with 100 cases and ten timings of 15 samples. Cards
// differ by 1.5%, and rounds by 1%. Usage: make_fleet FOLDER NODES SEED

#include <iostream>
#include <random>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/fleet/fleet.h"
#include "results/format/result_file.h"

namespace gpuvet {
namespace {

Run made_up_card(int index, bool is_older, std::mt19937_64& random) {
  Run run{.label = fmt::format("cublas:{}", index),
          .target = {"cublas"},
          .device_stack = {{index, DeviceKind::gpu, is_older ? "Made-up GPU 1" : "Made-up GPU 2"},
                           {true, is_older ? "570.1" : "580.1", {{"Made-up BLAS", "13.0"}}}}};
  for (int number = 0; number < 100; ++number) {
    run.cases.push_back({fmt::format("gemm.exact/f32_col_NN_{}x5x3", number), Outcome::passed});
  }
  const double card_factor = std::lognormal_distribution(0.0, 0.015)(random) * (is_older ? 2 : 1);
  std::lognormal_distribution noise(0.0, 0.01);
  for (int size = 1; size <= 10; ++size) {
    Measurement& measurement = run.measurements.emplace_back(Measurement{
        .check = {fmt::format("gemm/f32_col_NN_{0}x{0}x{0}", 512 * size), Outcome::passed},
        .flops = 1e9});
    for (int round = 0; round < 5; ++round) {
      const double time = 1000 * size * card_factor * noise(random);
      measurement.samples.insert(measurement.samples.end(), 3, {round, 100, time, time});
    }
  }
  return run;
}

void slow_down(std::span<Measurement> measurements, double ratio) {
  for (Measurement& measurement : measurements) {
    for (Sample& sample : measurement.samples) {
      sample.nanoseconds *= ratio;
    }
  }
}

/// Returns the kind of anomaly that was planted, or an empty string.
std::string_view plant(std::int64_t kind, std::vector<Run>& runs) {
  switch (kind) {
    case 11: slow_down(runs[2].measurements, 1.2); return "slow";
    case 12: slow_down(std::span(runs[0].measurements).last(1), 1.3); return "slow";
    case 13:
      runs[3].cases[7] = {runs[3].cases[7].id, Outcome::failed, "", finding_class::wrong_result};
      return "wrong";
    case 14:
      std::ranges::for_each(runs, [](Run& run) { run.device_stack.stack.kernel_driver = "550.9"; });
      return "differs";
    case 15: runs.pop_back(); return "differs";
    case 16: runs.clear(); return "missing";
    default: return "";
  }
}

void make_fleet(const fs::path& folder, std::int64_t nodes, std::mt19937_64 random) {
  std::string roster;
  for (std::int64_t number = 0; number < nodes; ++number) {
    Result result{.context = {.host_name = fmt::format("node{}", number)}, .simulated = true};
    for (int index = 0; index < 4; ++index) {
      result.runs.push_back(made_up_card(index, number % 4 == 0, random));
    }
    const std::string& node = result.context.host_name;
    roster += node + '\n';
    if (const std::string_view anomaly = plant(number % 401, result.runs); !anomaly.empty()) {
      std::cout << fmt::format("{} {}\n", anomaly, node);
    }
    if (!result.runs.empty()) {
      write_result(folder / node / result_file_name, result);
    }
  }
  write_file_atomically(folder / fleet::roster_file_name, roster);
}

}  // namespace
}  // namespace gpuvet

int main(int argc, char** argv) {
  using namespace gpuvet;
  return run_main("make_fleet", [&] {
    if (argc != 4) {
      throw UsageError("give a folder, a number of nodes and a seed");
    }
    make_fleet(argv[1], parse_integer(argv[2]).value_or(0), std::mt19937_64(parse_seed(argv[3])));
    return ExitCode::ok;
  });
}
