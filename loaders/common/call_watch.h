#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/immovable.h"

namespace gpuvet {

/// An argument or a result, as far as it means anything outside the process.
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
    // No table has a pointer to such a number on a device.
    if constexpr (std::is_integral_v<Pointee> && !std::is_same_v<std::remove_cv_t<Pointee>, char>) {
      return {CallValue::Kind::output, static_cast<std::int64_t>(*value)};
    }
  }
  return {};
}

/// Hears of each call through an API table, on the thread that makes it.
class CallWatcher : Immovable {
 public:
  virtual ~CallWatcher() = default;

  virtual void before(const char* function, const void* address) noexcept = 0;
  virtual void after(const char* function, std::span<const CallValue> arguments,
                     CallValue result) noexcept = 0;
};

/// Null while calls are timed. Set only while no other thread makes calls.
inline CallWatcher* call_watcher = nullptr;

/// A destructor cannot throw, so its failed calls are kept for whoever judges the run.
void note_failed_release(const std::string& message) noexcept;
std::vector<std::string> take_failed_releases();

}  // namespace gpuvet
