#pragma once

#include "sim/exercise/fault_run.h"
#include "sim/scenario/scenario.h"

namespace gpuvet::sim {

/// The program's run on a healthy stack, which shows the libraries and functions that it uses.
struct HealthyRun {
  FaultRun run;
  Scenario scenario;
  Observation observed;

  bool uses_libraries() const {
    return !observed.reports.empty() || !observed.linker.libraries.empty();
  }
};

/// Returns the healthy scenarios of the vendor, or of both vendors, newest release first.
Strings healthy_scenarios(std::optional<Vendor> vendor);

/// Runs the program on each scenario. Throws the same errors as execute_runs.
std::vector<HealthyRun> run_healthy(const Strings& scenarios, RunSettings settings);

/// For each vendor whose libraries the program uses, returns the run in which it got furthest.
std::vector<HealthyRun> best_of_each_vendor(const std::vector<HealthyRun>& healthy_runs);

/// Explains why the program used no simulated library, and what to do about it.
std::string explain_unused(const std::vector<HealthyRun>& healthy_runs);

/// Explains a healthy run in which the program failed, or used NVIDIA's own runtime.
std::string explain_failure(const HealthyRun& healthy);

/// Explains that the program made these calls in the healthy run but not in the fault runs.
std::string explain_unreached(const HealthyRun& healthy, const Strings& calls);

}  // namespace gpuvet::sim
