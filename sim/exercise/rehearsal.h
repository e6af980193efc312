#pragma once

#include "sim/exercise/trial.h"
#include "sim/scenario/scenario.h"

namespace gpuvet::sim {

/// The program's run on a healthy stack, which shows what there is to break.
struct Rehearsal {
  Trial trial;
  Scenario scenario;
  Observation seen;

  bool touches_libraries() const { return !seen.reports.empty() || !seen.linker.libraries.empty(); }
};

/// The healthy scenarios of the vendor, or of both, newest release first.
Words healthy_scenarios(std::optional<Vendor> vendor);

/// Throws as run_trials does.
std::vector<Rehearsal> rehearse(const Words& scenarios, TrialSettings settings);

/// For each vendor whose libraries the program touches, the release on which it gets furthest.
std::vector<Rehearsal> best_of_each_vendor(const std::vector<Rehearsal>& rehearsals);

/// The likely reason why the program touched no simulated library, and what to do about it.
std::string explain_untouched(const std::vector<Rehearsal>& rehearsals);

/// The same, for a program that uses the libraries and then fails, or has NVIDIA's own runtime.
std::string explain_failure(const Rehearsal& rehearsal);

/// The same, for one that makes these calls only in the rehearsal.
std::string explain_unreached(const Rehearsal& rehearsal, const Words& calls);

}  // namespace gpuvet::sim
