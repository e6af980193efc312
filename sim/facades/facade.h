#pragma once

#include <initializer_list>
#include <type_traits>
#include <utility>

#include "sim/engine/api.h"
#include "sim/facades/release.h"

namespace gpuvet::sim {

/// The state of this loaded file. Only libcuda, NVML and AMD SMI use it.
extern LibraryState library_state;

inline Call nvidia_call(const char* name) {
  return {name, Vendor::nvidia, library_release};
}

inline Call amd_call(const char* name) {
  return {name, Vendor::amd, library_release};
}

inline Call driver_call(const char* name) {
  return {name, Vendor::nvidia, library_release, Api::driver, &library_state};
}

inline constexpr const char* old_abi_message = "this name has the old ABI; bind the _v2 name";

/// Stores `value` in the caller's output parameter, unless the call has already failed.
template <class T>
Outcome set_output(Outcome outcome, T* destination, const std::type_identity_t<T>& value) {
  if (!outcome.ok()) {
    return outcome;
  }
  if (destination == nullptr) {
    return {Status::invalid_value};
  }
  *destination = value;
  return outcome;
}

inline Outcome copy_sync(const Call& call, void* destination, const void* source, std::size_t bytes,
                         Direction direction) {
  return engine::copy(call, destination, source, bytes, direction, StreamHandle::null,
                      CopyMode::synchronous);
}

using StatusNames = std::initializer_list<std::pair<int, const char*>>;

/// Looks up a status name. Such entry points return no status, so a `fail` fault gives `unknown`.
inline const char* name_status(const Call& call, int status, StatusNames names,
                               const char* unknown) {
  if (engine::enter(call).ok()) {
    for (const auto& [code, name] : names) {
      if (code == status) {
        return name;
      }
    }
  }
  return unknown;
}

}  // namespace gpuvet::sim
