#pragma once

#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/os/host.h"

namespace gpuvet {

/// Where a driver's thread waits for ours, but not for ever.
class Latch {
 public:
  void close(Seconds timeout) {
    const std::lock_guard lock(mutex_);
    patience_ = timeout;
    is_open_ = false;
  }

  /// Opens it itself if nobody does in time.
  void wait() {
    std::unique_lock lock(mutex_);
    opened_.wait_for(lock, patience_, [this] { return is_open_; });
    is_open_ = true;
  }

  /// False if it was open already.
  bool open() {
    const std::lock_guard lock(mutex_);
    opened_.notify_all();
    return !std::exchange(is_open_, true);
  }

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  Seconds patience_{};
  bool is_open_ = true;
};

}  // namespace gpuvet
