#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/shape_sets.h"
#include "bench/sweep.h"
#include "worker/worker_main.h"

namespace gpuvet::bench {
namespace {

/// Under a supervisor, what is printed must be the libraries' alone: it is quoted after a crash.
class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

void initialise_framework(std::vector<std::string>& arguments) {
  // First, so that the user's own flag wins.
  arguments.insert(arguments.begin() + 1, "--benchmark_repetitions=3");
  std::vector<char*> argv = to_argv(arguments);
  int argc = static_cast<int>(arguments.size());
  benchmark::Initialize(&argc, argv.data());
  if (argc > 1) {
    throw UsageError(fmt::format("Google Benchmark does not know '{}'", argv[1]));
  }
}

std::vector<Row> rows_of(const WorkerOptions& options, const Engine& engine, const Rig& rig) {
  switch (options.sweep) {
    case SweepKind::occupancy: return occupancy_rows(engine, rig);
    case SweepKind::driver: return driver_rows(engine, rig);
    default:
      return gemm_rows(engine,
                       options.shapes.empty() ? shapes_of(options.shape_set, rig) : options.shapes,
                       options.dtypes);
  }
}

ExitCode run(Worker& worker) {
  if (worker.options().sweep != SweepKind::gemm && !worker.target().own_kernels) {
    throw needs_own_kernels(worker.target().name);
  }
  std::vector<std::string> arguments = worker.options().framework_arguments;  // It keeps pointers.
  initialise_framework(arguments);

  const Rig rig = worker.load().front();
  const std::unique_ptr<Engine> engine = worker.open(rig);
  benchmark::AddCustomContext("gpuvet_device", describe_device(rig));
  benchmark::AddCustomContext("gpuvet_stack", describe_versions(rig.stack));

  Sweep sweep(worker, *engine, rig, rows_of(worker.options(), *engine, rig));
  SilentReporter silent;
  const std::size_t matched =
      benchmark::RunSpecifiedBenchmarks(worker.is_supervised() ? &silent : nullptr);
  const ExitCode code = sweep.finish();
  benchmark::Shutdown();
  worker.announce_release();
  return matched == 0 ? ExitCode::usage : code;
}

}  // namespace
}  // namespace gpuvet::bench

int main(int argc, char** argv) {
  return gpuvet::worker_main(gpuvet::Role::bench, argc, argv, gpuvet::bench::run);
}
