#pragma once

#include "core/os/child_process.h"
#include "sim/launcher/launch_options.h"
#include "sim/launcher/reports.h"

namespace gpuvet::sim {

/// A scenario's machine in a temporary folder: libraries, device nodes and the driver's version.
class StagedMachine {
 public:
  /// Throws UsageError if the scenario names a library or a function that its release lacks.
  explicit StagedMachine(const LaunchOptions& options);

  /// The command that runs the program on this machine.
  const Command& command() const { return command_; }
  /// The parent of the machine's root. Callers may put other files in it.
  const fs::path& folder() const { return folder_.path(); }
  /// Returns the reports of the processes that have called the libraries so far.
  std::vector<ProcessReport> reports() const;

 private:
  TemporaryFolder folder_;
  Command command_;
};

}  // namespace gpuvet::sim
