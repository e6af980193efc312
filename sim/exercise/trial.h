#pragma once

#include <map>
#include <optional>

#include "core/os/child_process.h"
#include "sim/exercise/linker_log.h"
#include "sim/launcher/reports.h"

namespace gpuvet::sim {

/// One run of the program, on one simulated machine.
struct Trial {
  std::string id;         // Such as "missing.cuInit".
  std::string situation;  // Such as "when cuInit is missing".
  Words sim_words;        // The scenario and its flags.
  Words variables;        // NAME=VALUE, for the program.
  /// The program must call it. A release that fails still takes effect, and a retry is fair.
  std::string failing_call;
  /// The old name of a missing function. It is fair to call, and does nothing here.
  std::string fallback_call;
};

struct Observation {
  std::optional<ExitStatus> status;  // Nothing if it was killed at the deadline.
  Words crashes;                     // A sentence for each process that crashed.
  std::vector<ProcessReport> reports;
  std::string output;
  Seconds time{};
  LinkerLog linker;

  bool succeeded() const { return status && status->shell_code() == 0; }
  /// How often each function was called, by the process that called it most.
  std::map<std::string, int> calls() const;
  Words unsimulated_calls() const;
  /// Only NVIDIA's own runtime asks the driver for its private functions.
  bool has_real_runtime() const;
};

struct TrialSettings {
  Words program;
  Seconds deadline{};
  int jobs = 1;
  bool logs_linker = false;
};

/// The words after `gpuvet sim` that run the trial.
Words sim_arguments(const Trial& trial, const Words& program);

/// In the trials' order. Throws UsageError if the program cannot be started, and Error, once all
/// that it started is gone, if this process is interrupted.
std::vector<Observation> run_trials(const std::vector<Trial>& trials,
                                    const TrialSettings& settings);

}  // namespace gpuvet::sim
