#pragma once

#include "core/enum_names.h"
#include "sim/engine/types.h"

namespace gpuvet::sim {

/// For a trace, in words, since each library has numbers of its own.
constexpr EnumNames<Status, 30> names_of(Status /*tag*/) {
  return {{{Status::success, "success"},
           {Status::invalid_value, "invalid value"},
           {Status::out_of_memory, "out of memory"},
           {Status::not_initialized, "not initialized"},
           {Status::invalid_configuration, "invalid configuration"},
           {Status::invalid_device_pointer, "invalid device pointer"},
           {Status::invalid_direction, "invalid direction"},
           {Status::stub_library, "stub library"},
           {Status::insufficient_driver, "insufficient driver"},
           {Status::no_device, "no device"},
           {Status::invalid_device, "invalid device"},
           {Status::invalid_image, "invalid image"},
           {Status::invalid_context, "invalid context"},
           {Status::no_binary_for_gpu, "no binary for GPU"},
           {Status::unsupported_limit, "unsupported limit"},
           {Status::invalid_ptx, "invalid PTX"},
           {Status::unsupported_ptx_version, "unsupported PTX version"},
           {Status::invalid_handle, "invalid handle"},
           {Status::not_found, "not found"},
           {Status::not_ready, "not ready"},
           {Status::illegal_address, "illegal address"},
           {Status::context_destroyed, "context destroyed"},
           {Status::already_registered, "already registered"},
           {Status::not_registered, "not registered"},
           {Status::not_permitted, "not permitted"},
           {Status::not_supported, "not supported"},
           {Status::driver_mismatch, "driver mismatch"},
           {Status::invalid_resource_type, "invalid resource type"},
           {Status::invalid_resource_configuration, "invalid resource configuration"},
           {Status::unknown, "unknown"}}};
}

}  // namespace gpuvet::sim
