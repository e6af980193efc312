#include <set>

#include "bench/harness/framework.h"
#include "core/lists.h"
#include "worker/worker_main.h"

namespace gpuvet::bench {
namespace {

const std::string& id_of(const Row& row) {
  return row.description.check.id;
}

std::vector<Row> planned_rows(const Worker& worker, const GemmContext& engine, Operands& operands,
                              const DeviceStack& device_stack, Seconds start_time) {
  const WorkerTask& task = worker.task();
  std::vector<Row> rows =
      task.config.sweep_kind() == SweepKind::occupancy
          ? occupancy_rows(engine, operands, device_stack)
      : task.config.sweep_kind() == SweepKind::driver
          ? driver_rows(engine, operands, device_stack, worker.target(), start_time)
          : gemm_rows(engine, operands, device_stack, worker.target(), task.config.gemm_choice());
  if (task.config.short_sweeps) {
    append_all(rows, short_rows(engine, operands, device_stack, worker.target()));
  }
  std::vector<std::string> ids;
  std::ranges::transform(rows, std::back_inserter(ids), id_of);
  ids = worker.plan(ids);
  const std::set planned(ids.begin(), ids.end());
  std::erase_if(rows, [&](const Row& row) { return !planned.contains(id_of(row)); });
  return rows;
}

void serve(const Worker& worker, const std::vector<Row>& rows, Sampler& sampler) {
  for (;;) {
    const auto row = std::ranges::find(rows, worker.await_order(), id_of);
    if (row == rows.end()) {
      return;
    }
    sampler.sample(*row);
    sampler.report();
  }
}

ExitCode run(Worker& worker) {
  if (worker.config().sweep_kind() == SweepKind::occupancy && !worker.target().own_kernels) {
    throw needs_own_kernels(worker.target().name);
  }
  std::vector<std::string> arguments = worker.task().framework_arguments;
  initialise_framework(arguments);

  if (worker.config().sweep_kind() == SweepKind::driver) {
    worker.await_turn();  // Its first row is the start, which other starts would slow down.
  }
  const Stopwatch loading;
  const DeviceStack device_stack = worker.load().front();
  const Seconds load_time = loading.elapsed();
  const std::unique_ptr<Monitor> monitor = worker.open_monitor(device_stack);
  const Stopwatch opening;
  const std::unique_ptr<GemmContext> engine = worker.open(device_stack);
  const Seconds start_time = load_time + opening.elapsed();
  worker.begin_step("loading the kernels that make and check operands");
  const std::unique_ptr<Operands> operands = worker.open_operands(*engine, device_stack);
  const std::vector<Row> rows = planned_rows(worker, *engine, *operands, device_stack, start_time);

  Sampler sampler(worker, *engine, device_stack, monitor.get());
  bool matched = true;
  if (worker.task().serve) {
    serve(worker, rows, sampler);
  } else {
    matched = run_benchmarks(rows, sampler, device_stack, worker.is_supervised());
  }
  const ExitCode code = sampler.finish();
  worker.announce_release();
  return matched ? code : ExitCode::usage;
}

}  // namespace
}  // namespace gpuvet::bench

int main(int argc, char** argv) {
  return gpuvet::worker_main({.id = gpuvet::Cmd::bench_worker,
                              .name = "gpuvet-bench",
                              .description = "Times one target on the first device that matches. "
                                             "Also takes Google Benchmark's --benchmark_* flags.",
                              .footer = "Example:\n  gpuvet-bench --target cublas --shape "
                                        "512x512x512 --benchmark_repetitions=10",
                              .framework_prefix = "--benchmark_"},
                             argc, argv, gpuvet::bench::run);
}
