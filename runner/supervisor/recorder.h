#pragma once

#include <functional>
#include <mutex>

#include "core/os/host.h"
#include "model/result/result.h"

namespace gpuvet {

/// Guards a result that several threads fill in, and keeps a copy on disk in case gpuvet is killed.
/// A thread may read its own run without it.
class Recorder : Immovable {
 public:
  /// With no file, nothing is written.
  explicit Recorder(Result& result, fs::path file = {});

  /// Unguarded: for the settings, and for use while no other thread runs.
  Result& result() const { return result_; }

  /// Runs `action` with the result locked.
  auto locked(const auto& action) {
    const std::lock_guard lock(mutex_);
    return action();
  }

  /// Writes the result as it stands, marked incomplete, unless the last write is too recent.
  void checkpoint();

  /// The same for a failure, which is worth writing at once.
  void checkpoint_failure();

 private:
  void write_unless_within(Seconds interval);

  Result& result_;
  fs::path file_;
  std::mutex mutex_;
  Stopwatch since_write_;
  Seconds write_cost_{};
  int failures_ = 0;
};

/// Drops the measurements that had been announced and had no sample yet when their worker was
/// stopped.
void drop_unfinished_measurements(Result& result);

}  // namespace gpuvet
