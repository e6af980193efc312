#pragma once

#include "core/os/child_process.h"
#include "sim/launcher/reports.h"
#include "sim/launcher/request.h"

namespace gpuvet::sim {

/// A scenario's machine in a temporary folder: libraries, device nodes and the driver's version.
class Stage {
 public:
  /// Throws UsageError if the scenario names a library or a function that its release lacks.
  explicit Stage(const Request& request);

  /// The request's program, on this machine.
  const Command& command() const { return command_; }
  /// Holds the machine, and has room for other files.
  const fs::path& folder() const { return folder_.path(); }
  /// From the processes that have called the libraries so far.
  std::vector<ProcessReport> reports() const;

 private:
  TemporaryFolder folder_;
  Command command_;
};

}  // namespace gpuvet::sim
