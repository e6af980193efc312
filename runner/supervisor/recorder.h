#pragma once

#include <functional>
#include <mutex>

#include "core/os/host.h"
#include "model/result/result.h"

namespace gpuvet {

/// Guards a result that several threads fill in, and keeps a copy on disk in case gpuvet is killed.
/// A thread may read its own run without taking the lock.
class Recorder : Immovable {
 public:
  /// If `file` is empty, nothing is written.
  explicit Recorder(Result& result, fs::path file = {});

  /// Takes no lock. Use it only for the settings, or while no other thread runs.
  Result& result() const { return result_; }

  /// Runs `action` with the result locked.
  auto locked(const auto& action) {
    const std::lock_guard lock(mutex_);
    return action();
  }

  /// Writes the result as it stands, marked incomplete, unless the last write is too recent.
  void checkpoint();

  /// Like checkpoint(), but the first few failures are written immediately.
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

/// Drops the measurements whose worker was stopped before their first sample.
void drop_unfinished_measurements(Result& result);

}  // namespace gpuvet
