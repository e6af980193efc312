#include "bench/harness/google_benchmark.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "worker/worker_main.h"

namespace gpuvet::bench {
namespace {

/// A supervisor quotes a worker's output after a crash, so only the libraries may print.
class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

void add_counters(const Measurement& measurement, const Sample& sample, benchmark::State& state) {
  const auto add = [&](const char* name, const std::optional<std::int64_t>& count,
                       double scale = 1) {
    if (count) {
      state.counters[name] = static_cast<double>(*count) * scale;
    }
  };
  const double calls_per_second = 1e9 / sample.nanoseconds;
  if (measurement.flops > 0) {
    state.counters["flops_per_second"] = measurement.flops * calls_per_second;
  }
  add("bytes_per_second", measurement.bytes, calls_per_second);
  for (const auto& [name, value] : sample.telemetry) {
    state.counters[name] = value;
  }
  if (const std::optional<OccupancyRecord>& occupancy = measurement.occupancy) {
    add("registers", occupancy->registers);
    add("predicted_blocks", occupancy->predicted_blocks);
    add("reported_blocks", occupancy->reported_blocks);
  }
}

void report_last_sample(const Measurement& measurement, const DeviceStack& device_stack,
                        benchmark::State& state) {
  // Google Benchmark aborts unless a failed repetition has as many iterations as the others.
  const bool has_passed = measurement.check.outcome == Outcome::passed;
  while (state.KeepRunning()) {
    state.SetIterationTime(has_passed ? measurement.samples.back().nanoseconds * 1e-9 : 0);
  }
  if (!has_passed) {
    state.SkipWithError(measurement.check.message.c_str());
    return;
  }
  const Sample& sample = measurement.samples.back();
  state.counters["calls"] = static_cast<double>(sample.calls);
  add_counters(measurement, sample, state);
  std::string label = describe_kind(device_stack);
  for (const std::string& flag : sample.flags) {
    label += ", " + flag;
  }
  for (const AlgorithmRecord& algorithm : measurement.algorithms) {
    label += ", " + algorithm.name;
  }
  state.SetLabel(label);
}

}  // namespace

void initialize_google_benchmark(std::vector<std::string>& arguments) {
  // This default goes first, so that the user's own flag overrides it.
  arguments.insert(arguments.begin() + 1, "--benchmark_repetitions=3");
  std::vector<char*> argv = to_argv(arguments);
  int argc = static_cast<int>(arguments.size());
  benchmark::Initialize(&argc, argv.data());
  if (argc > 1) {
    throw UsageError(fmt::format("Google Benchmark has no flag '{}'", argv[1]));
  }
}

bool run_google_benchmark(const std::vector<Benchmark>& sweep, BenchmarkRunner& runner,
                          const DeviceStack& device_stack, bool silently) {
  benchmark::AddCustomContext("gpuvet_device", describe_device(device_stack));
  benchmark::AddCustomContext("gpuvet_stack", describe_versions(device_stack.stack));
  for (const Benchmark& entry : sweep) {
    const auto take_sample = [&](benchmark::State& state) {
      report_last_sample(runner.sample(entry), device_stack, state);
    };
    auto* const registered = benchmark::RegisterBenchmark(entry.id().c_str(), take_sample);
    // One iteration is a whole sample: the Sampler chooses the number of calls.
    registered->UseManualTime()->Iterations(1)->Unit(benchmark::kMicrosecond);
    if (entry.once_per_process) {
      registered->Repetitions(1);
    }
  }
  SilentReporter silent;
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks(silently ? &silent : nullptr);
  benchmark::Shutdown();
  return matched > 0;
}

}  // namespace gpuvet::bench
