#pragma once

#include <map>
#include <optional>

#include "core/os/child_process.h"
#include "sim/exercise/linker_log.h"
#include "sim/launcher/reports.h"

namespace gpuvet::sim {

inline constexpr const char* healthy_run_id = "healthy";

/// One run of the program on a simulated machine, with one fault or none.
struct FaultRun {
  std::string id;         // Such as "missing.cuInit".
  std::string situation;  // Such as "when cuInit is missing".
  Strings sim_options;    // The scenario and its flags.
  Strings variables;      // NAME=VALUE, for the program.
  /// The function that is set to fail. Misuse of it is ignored, because a failed release still
  /// takes effect here, and retrying it is reasonable.
  std::string failing_call;
  /// The unversioned name of a removed function. Falling back to it is reasonable, but is not
  /// simulated.
  std::string fallback_call;
  int failing_status = 0;  // What `failing_call` returns.
};

struct Observation {
  std::optional<ExitStatus> status;  // Absent if the program was killed at the timeout.
  Strings crashes;                   // A description of each crash.
  std::vector<ProcessReport> reports;
  std::string output;  // Only the tail, unless the run is healthy or has a failing call.
  Seconds time{};
  LinkerLog linker;

  bool succeeded() const { return status && status->shell_code() == 0; }
  /// Returns each function's highest call count in any one process.
  std::map<std::string, int> calls() const;
  Strings unsimulated_calls() const;
  /// Returns the last whole lines of the output, or the end of a last line that is too long.
  std::string output_tail() const;
  /// True if the program called cuGetExportTable, which only NVIDIA's own runtime does.
  bool has_real_runtime() const;
};

struct RunSettings {
  Strings program;
  Seconds timeout{};
  int jobs = 1;
  bool quiet = false;
  bool logs_linker = false;
};

/// Returns the arguments of `gpuvet sim` that reproduce the run.
Strings sim_arguments(const FaultRun& run, const Strings& program);

/// Returns observations in the order of `runs`. Throws UsageError if the program cannot be started.
/// If this process is interrupted, kills the programs and then throws Error.
std::vector<Observation> execute_runs(const std::vector<FaultRun>& runs,
                                      const RunSettings& settings);

}  // namespace gpuvet::sim
