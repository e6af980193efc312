#pragma once

// Wrappers for OpenCL's calling conventions. All of these throw VendorError.

#include "core/text/text.h"
#include "loaders/common/device_facts.h"
#include "loaders/opencl/opencl_api.h"

namespace gpuvet::opencl {

/// checked(), for the functions that return an object and put their status in a last argument.
template <class Signature, class... Arguments>
void* create(const Function<Signature>& function, Arguments... arguments) {
  int status = 0;
  void* object = function(arguments..., &status);
  if (status != 0) {
    throw VendorError(function.name, status, OpenClApi::status_name(status));
  }
  return object;
}

/// Calls a clGet*Info function. `leading` are the arguments that precede the size.
template <class T>
T info_value(const OpenClApi& api, const auto& query, auto... leading) {
  T value{};
  checked(api, query, leading..., sizeof value, &value, nullptr);
  return value;
}

std::string info_text(const OpenClApi& api, const auto& query, auto... leading) {
  Size length = 0;
  checked(api, query, leading..., 0, nullptr, &length);
  std::vector<char> text(length);
  checked(api, query, leading..., length, text.data(), nullptr);
  return std::string(trim(field_text(text)));
}

template <class T>
T device_value(const OpenClApi& api, void* device, unsigned which) {
  return info_value<T>(api, api.device_info, device, which);
}

}  // namespace gpuvet::opencl
