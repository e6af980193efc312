#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/immovable.h"

namespace gpuvet {

/// An argument or result in a form that can be logged. Addresses are not kept.
struct CallValue {
  enum class Kind { number, output, null, other };

  Kind kind = Kind::other;
  std::int64_t number = 0;
};

template <class T>
CallValue call_value(T value) {
  if constexpr (std::is_integral_v<T>) {
    return {CallValue::Kind::number, static_cast<std::int64_t>(value)};
  } else if constexpr (std::is_pointer_v<T>) {
    using Pointee = std::remove_pointer_t<T>;
    if (value == nullptr) {
      return {CallValue::Kind::null};
    }
    // Safe to read: no API table takes a device pointer to an integer.
    if constexpr (std::is_integral_v<Pointee> && !std::is_same_v<std::remove_cv_t<Pointee>, char>) {
      return {CallValue::Kind::output, static_cast<std::int64_t>(*value)};
    }
  }
  return {};
}

/// Observes each call made through an API table, on the calling thread.
class CallWatcher : Immovable {
 public:
  virtual ~CallWatcher() = default;

  virtual void before(const char* function, const void* address) noexcept = 0;
  virtual void after(const char* function, std::span<const CallValue> arguments,
                     CallValue result) noexcept = 0;
};

/// Null while calls are timed. Set only while no other thread makes calls.
inline CallWatcher* call_watcher = nullptr;

/// Destructors cannot throw, so their failed calls are recorded here for the worker to report.
void note_failed_release(const std::string& message) noexcept;
std::vector<std::string> take_failed_releases();

}  // namespace gpuvet
