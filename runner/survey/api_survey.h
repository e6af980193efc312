#pragma once

#include <future>
#include <vector>

#include "runner/supervisor/probes.h"

namespace gpuvet {

/// Examines vendor libraries in the background. They run in parallel, so that a driver that hangs
/// several of them costs only one deadline.
class ApiSurvey {
 public:
  explicit ApiSurvey(std::vector<ApiEntry> apis) : apis_(std::move(apis)) {}

  /// Starts examining each library of the platform, searching as the task's target would.
  void start(Platform platform, const WorkerTask& task);

  /// Waits for every library.
  std::vector<ApiReport> finish();

 private:
  std::vector<ApiEntry> apis_;
  std::vector<std::pair<const ApiEntry*, std::future<ApiReport>>> pending_;
};

}  // namespace gpuvet
