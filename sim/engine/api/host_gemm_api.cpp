#include <atomic>
#include <cstdio>

#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"
#include "sim/engine/gemm_plan.h"
#include "sim/engine/process.h"
#include "sim/gemm/defects.h"

namespace gpuvet::sim::engine {
namespace {

std::atomic<int> host_gemms_running = 0;

/// The standard lets a library return before it looks at any matrix.
bool leaves_c_alone(const GemmJob& job) {
  return job.a.data == nullptr && job.beta == 1 && job.offsets.values == nullptr;
}

/// Only the bookkeeping holds the lock, so that threads really do run side by side.
bool run_on_host(const char* name, const GemmCall& arguments, bool is_valid, int others) {
  Process& process = Process::instance();
  Machine& machine = process.machine(Vendor::cpu);
  std::unique_lock lock(process.mutex());
  GemmFacts facts = machine.gemm_history.record(arguments, false);
  facts.in_flight = others;
  const Strikes strikes = machine.script.advance(name, -1, &facts);
  lock.unlock();

  disturb_process(name, strikes);
  chatter_if_allowed(machine.scenario, name);
  if (!is_valid) {
    return !strikes.has(Action::accept_bad_arguments);
  }
  if (arguments.is_empty() || strikes.has(Action::fail)) {
    return false;
  }
  if (strikes.has(Action::poison_context)) {
    crash();
  }
  if (const GemmJob job = plan_job(arguments, machine.scenario, {}, strikes, facts);
      !leaves_c_alone(job)) {
    multiply_with(job, strikes.faults());
  }
  return false;
}

}  // namespace

bool host_gemm(const char* name, const GemmCall& arguments, bool is_valid) noexcept {
  try {
    const bool complains = run_on_host(name, arguments, is_valid, host_gemms_running++);
    --host_gemms_running;
    return complains;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sim: %s: %s\n", name, error.what());
    abort_process();  // A BLAS has no status to return.
  }
}

}  // namespace gpuvet::sim::engine
