#include "bench/bench_main.h"

#include <set>

#include "bench/driver/driver_sweep.h"
#include "bench/gemm/gemm_sweep.h"
#include "bench/harness/google_benchmark.h"
#include "bench/health/health.h"
#include "bench/layer/layer_sweep.h"
#include "bench/occupancy/occupancy_sweep.h"
#include "core/lists.h"
#include "worker/worker_main.h"

namespace gpuvet::bench {
namespace {

/// The few driver and occupancy benchmarks that a default `gpuvet run` adds after its GEMMs.
std::vector<Benchmark> short_sweep(const GemmContext& context, Operands& operands,
                                   const DeviceStack& device_stack, const Target& target) {
  if (target.platform == Platform::cpu) {
    return {};
  }
  std::vector<Benchmark> sweep = driver_sweep(context, operands, device_stack, target, {});
  std::set<std::string> wanted{"driver/create_handle", "driver/gemm_latency"};
  // Costs that do not depend on the GEMM library are timed on only one target per device.
  if (target.own_kernels) {
    append_all(sweep, occupancy_sweep(context, operands, device_stack));
    wanted = {"driver/empty_launch",   "driver/launch_latency",   "driver/load_module",
              "driver/allocate",       "driver/upload_pinned",    "driver/download_pinned",
              "occupancy/threads/256", "occupancy/shared_kib/32", "occupancy/register_cap/128"};
  }
  std::erase_if(sweep,
                [&](const Benchmark& benchmark) { return !wanted.contains(benchmark.id()); });
  return sweep;
}

/// The benchmarks that the task asks for, on a target that has a GEMM.
std::vector<Benchmark> requested_sweep(const Worker& worker, const GemmContext& context,
                                       Operands& operands, const DeviceStack& device_stack,
                                       Seconds init_time) {
  const WorkerTask& task = worker.task();
  std::vector<Benchmark> sweep =
      task.config.sweep_kind() == SweepKind::occupancy
          ? occupancy_sweep(context, operands, device_stack)
      : task.config.sweep_kind() == SweepKind::driver
          ? driver_sweep(context, operands, device_stack, worker.target(), init_time)
          : gemm_sweep(context, operands, device_stack, worker.target(), task.config.gemm_choice());
  if (task.config.short_sweeps) {
    append_all(sweep, short_sweep(context, operands, device_stack, worker.target()));
  }
  return sweep;
}

/// Removes the benchmarks that an earlier worker has finished, and announces the rest.
std::vector<Benchmark> plan_sweep(const Worker& worker, std::vector<Benchmark> sweep) {
  std::vector<std::string> ids;
  std::ranges::transform(sweep, std::back_inserter(ids), &Benchmark::id);
  ids = worker.plan(ids);
  const std::set planned(ids.begin(), ids.end());
  std::erase_if(sweep,
                [&](const Benchmark& benchmark) { return !planned.contains(benchmark.id()); });
  return sweep;
}

/// For `gpuvet ab`: takes one sample each time that the supervisor names a benchmark.
void serve(const Worker& worker, const std::vector<Benchmark>& sweep, BenchmarkRunner& runner) {
  for (;;) {
    const auto benchmark = std::ranges::find(sweep, worker.await_request(), &Benchmark::id);
    if (benchmark == sweep.end()) {
      return;
    }
    runner.sample(*benchmark);
    runner.report();
  }
}

ExitCode run(Worker& worker) {
  if (worker.task().health != HealthTask::none) {
    return health::run(worker);
  }
  if (worker.config().sweep_kind() == SweepKind::occupancy && !worker.target().own_kernels) {
    throw needs_own_kernels(worker.target().name);
  }
  std::vector<std::string> arguments = worker.task().framework_arguments;
  initialize_google_benchmark(arguments);

  if (worker.config().sweep_kind() == SweepKind::driver) {
    worker.await_turn();  // Start-up is timed, and other workers starting would slow it down.
  }
  const Stopwatch loading;
  const DeviceStack device_stack = worker.load().front();
  const Seconds load_time = loading.elapsed();
  const std::unique_ptr<Monitor> monitor = worker.open_monitor(device_stack);
  const Stopwatch opening;
  const std::unique_ptr<GemmContext> context = worker.open(device_stack);
  const Seconds init_time = load_time + opening.elapsed();
  std::unique_ptr<Operands> operands;
  if (!worker.target().runs_layers) {
    worker.begin_step("loading the kernels that make and check operands");
    operands = worker.open_operands(*context, device_stack);
  }
  const std::vector<Benchmark> sweep = plan_sweep(
      worker, operands ? requested_sweep(worker, *context, *operands, device_stack, init_time)
                       : layer_sweep(*context, device_stack.device, worker.config()));

  BenchmarkRunner runner(worker, *context, device_stack, monitor.get());
  bool matched = true;
  if (worker.task().serve) {
    serve(worker, sweep, runner);
  } else {
    matched = run_google_benchmark(sweep, runner, device_stack, worker.is_supervised());
  }
  const ExitCode code = runner.finish();
  worker.announce_release();
  return matched ? code : ExitCode::usage;
}

}  // namespace
}  // namespace gpuvet::bench

int gpuvet::bench_main(int argc, char** argv) {
  return worker_main({.id = Cmd::bench_worker,
                      .name = "gpuvet-bench",
                      .description = "Times one target on the first device that matches. "
                                     "Also takes Google Benchmark's --benchmark_* flags.",
                      .footer = "Example:\n  gpuvet-bench --target cublas --shape "
                                "512x512x512 --benchmark_repetitions=10",
                      .framework_prefix = "--benchmark_"},
                     argc, argv, bench::run);
}
