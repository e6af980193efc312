#pragma once

#include <initializer_list>
#include <type_traits>
#include <utility>

#include "sim/engine/api.h"
#include "sim/facades/release.h"

namespace gpuvet::sim {

inline Call nvidia_call(const char* name) {
  return {name, Vendor::nvidia, library_release};
}

inline Call amd_call(const char* name) {
  return {name, Vendor::amd, library_release};
}

inline Call driver_call(const char* name) {
  return {name, Vendor::nvidia, library_release, Api::driver, &library_copy};
}

inline constexpr const char* old_abi_mistake = "this name has the old ABI; bind the _v2 name";

/// Stores an answer for the caller, unless the call has already failed.
template <class T>
Outcome answer(Outcome outcome, T* destination, const std::type_identity_t<T>& value) {
  if (!outcome.ok()) {
    return outcome;
  }
  if (destination == nullptr) {
    return {Status::invalid_value};
  }
  *destination = value;
  return outcome;
}

inline Outcome copy_now(const Call& call, void* destination, const void* source, std::size_t bytes,
                        Direction direction) {
  return engine::copy(call, destination, source, bytes, direction, StreamHandle::null,
                      Copying::synchronous);
}

using StatusNames = std::initializer_list<std::pair<int, const char*>>;

/// For the entry points that name a status. They have none to return, so a scripted failure
/// makes them give `unknown`.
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
