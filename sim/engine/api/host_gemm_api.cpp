#include <atomic>
#include <cstdio>

#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"
#include "sim/engine/gemm/gemm_plan.h"
#include "sim/engine/process.h"
#include "sim/gemm/defects/defects.h"

namespace gpuvet::sim::engine {
namespace {

std::atomic<int> host_gemms_running = 0;

/// The BLAS standard allows a quick return, without reading any matrix, if C would not change.
bool is_quick_return(const GemmJob& job) {
  return job.a.data == nullptr && job.beta == 1 && job.offsets.values == nullptr;
}

/// Holds the lock only for the bookkeeping, so that threads multiply concurrently.
bool run_on_host(const char* name, const GemmCall& arguments, bool is_valid, int others) {
  Process& process = Process::instance();
  Machine& machine = process.machine(Vendor::cpu);
  std::unique_lock lock(process.mutex());
  GemmInfo info = machine.gemm_history.record(arguments, false);
  info.in_flight = others;
  const ActiveFaults faults = machine.script.advance(name, -1, &info);
  lock.unlock();

  apply_process_faults(name, faults);
  chatter_if_allowed(machine.scenario, name);
  if (!is_valid) {
    return !faults.has(Action::accept_bad_arguments);
  }
  if (arguments.is_empty() || faults.has(Action::fail)) {
    return false;
  }
  if (faults.has(Action::poison_context)) {
    crash();
  }
  if (const GemmJob job = plan_job(arguments, machine.scenario, {}, faults, info);
      !is_quick_return(job)) {
    multiply_with_faults(job, faults.all());
  }
  return false;
}

}  // namespace

bool host_gemm(const char* name, const GemmCall& arguments, bool is_valid) noexcept {
  try {
    const bool report_error = run_on_host(name, arguments, is_valid, host_gemms_running++);
    --host_gemms_running;
    return report_error;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sim: %s: %s\n", name, error.what());
    abort_process();  // A BLAS has no status to return.
  }
}

}  // namespace gpuvet::sim::engine
