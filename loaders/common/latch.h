#pragma once

#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/os/host.h"

namespace gpuvet {

/// Blocks a driver's thread until open() is called or a timeout passes.
class Latch {
 public:
  void close(Seconds timeout) {
    const std::lock_guard lock(mutex_);
    timeout_ = timeout;
    is_open_ = false;
  }

  /// Waits until the latch is open. On timeout, opens it.
  void wait() {
    std::unique_lock lock(mutex_);
    opened_.wait_for(lock, timeout_, [this] { return is_open_; });
    is_open_ = true;
  }

  /// Returns false if the latch was already open.
  bool open() {
    const std::lock_guard lock(mutex_);
    opened_.notify_all();
    return !std::exchange(is_open_, true);
  }

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  Seconds timeout_{};
  bool is_open_ = true;
};

}  // namespace gpuvet
