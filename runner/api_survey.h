#pragma once

#include <future>
#include <vector>

#include "runner/supervisor/probes.h"

namespace gpuvet {

/// Examines libraries in the background, all at once, so that one that hangs under several others
/// costs a single deadline.
class ApiSurvey {
 public:
  /// The prober must outlive this.
  ApiSurvey(const Prober& prober, std::vector<ApiEntry> apis)
      : prober_(prober), apis_(std::move(apis)) {}

  /// Starts on each library of the platform, as this target of it would find them.
  void start(Platform platform, const TargetSpec& target);

  /// Waits for them all.
  std::vector<ApiReport> finish();

 private:
  const Prober& prober_;
  std::vector<ApiEntry> apis_;
  std::vector<std::pair<const ApiEntry*, std::future<ApiReport>>> pending_;
};

}  // namespace gpuvet
