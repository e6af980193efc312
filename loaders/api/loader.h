#pragma once

#include <exception>
#include <memory>
#include <mutex>

#include "loaders/api/target.h"

namespace gpuvet {

/// Loads a target once, however many threads ask.
class Loader : Immovable {
 public:
  /// Both arguments must outlive the loader.
  Loader(const Target& target, const LoadContext& context) : target_(target), context_(context) {}

  /// Every caller gets the same backend, or the same LoadError or VendorError.
  Backend& backend() {
    const std::lock_guard lock(mutex_);
    if (!backend_ && !failure_) {
      try {
        backend_ = target_.load(context_);
      } catch (...) {
        failure_ = std::current_exception();
      }
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    return *backend_;
  }

  /// Destroys the backend; safe to repeat. The files stay mapped, because vendor libraries cannot
  /// be unloaded safely. Precondition: nothing that the backend created still exists.
  void release() {
    const std::lock_guard lock(mutex_);
    backend_.reset();
  }

 private:
  const Target& target_;
  const LoadContext& context_;
  std::mutex mutex_;
  std::unique_ptr<Backend> backend_;
  std::exception_ptr failure_;
};

}  // namespace gpuvet
