#pragma once

#include <cstdio>
#include <cstring>

#include "sim/facades/attributes.h"

namespace gpuvet::sim {

/// The byte offsets of the simulated fields in one version of cudaDeviceProp or hipDeviceProp_t.
/// The name is at offset 0, so 0 marks a field that the version lacks. The defaults are the layout
/// of CUDA 11 and 12, which HIP also uses from ROCm 6.
struct PropertiesLayout {
  std::size_t size = 0;
  std::size_t uuid = 256;
  std::size_t total_memory = 288;   // Followed by shared memory, registers and warp size.
  std::size_t block_threads = 320;  // Followed by the 3D limits of a block and a grid.
  std::size_t major = 360;          // Followed by the minor version.
  std::size_t multiprocessors = 388;
  std::size_t integrated = 396;
  std::size_t pci_bus = 584;
  std::size_t l2_bytes = 616;
  std::size_t multiprocessor_threads = 624;
  std::size_t architecture = 0;
};

/// Writes the whole structure, as the real call does, so that a buffer that is too small overflows
/// here too. Fields that are not simulated are zero.
inline Outcome write_properties(const Call& call, void* properties, int device,
                                const PropertiesLayout& layout) {
  DeviceInfo info;
  if (const Outcome outcome = engine::describe_device(call, device, info); !outcome.ok()) {
    return outcome;
  }
  if (properties == nullptr) {
    return {Status::invalid_value};
  }
  char* const bytes = static_cast<char*>(properties);
  const auto put = [&](std::size_t offset, const auto&... fields) {
    ((std::memcpy(bytes + offset, &fields, sizeof fields), offset += sizeof fields), ...);
  };
  const Limits& limits = info.limits;
  const auto block = [&](int axis) { return max_block_size(call.vendor, limits, axis); };
  const auto grid = [&](int axis) { return max_grid_size(call.vendor, axis); };
  std::memset(bytes, 0, layout.size);
  std::snprintf(bytes, 256, "%s", info.name);
  put(layout.total_memory, info.memory_bytes,
      static_cast<std::size_t>(limits.shared_bytes_per_block), limits.registers_per_block,
      limits.warp_size);
  put(layout.block_threads, limits.threads_per_block, block(0), block(1), block(2), grid(0),
      grid(1), grid(2));
  put(layout.major, info.major, info.minor);
  put(layout.multiprocessors, counted_multiprocessors(call.vendor, info));
  put(layout.integrated, info.integrated ? 1 : 0);
  put(layout.pci_bus, info.pci_bus);
  put(layout.l2_bytes, limits.l2_bytes);
  put(layout.multiprocessor_threads, limits.threads_per_multiprocessor);
  if (layout.uuid != 0) {
    put(layout.uuid, info.uuid);
  }
  if (layout.architecture != 0) {
    std::snprintf(bytes + layout.architecture, 256, "%s", info.architecture);
  }
  return {};
}

/// Stores one field of a device's description.
template <class T>
Outcome write_device_field(const Call& call, int device, T DeviceInfo::* field, T* value) {
  DeviceInfo info;
  const Outcome outcome = engine::describe_device(call, device, info);
  return set_output(outcome, value, info.*field);
}

enum class DeviceText { name, bus_id };

/// Text that does not fit is truncated.
inline Outcome write_device_text(const Call& call, DeviceText which, char* text, int size,
                                 int device) {
  DeviceInfo info;
  if (const Outcome outcome = engine::describe_device(call, device, info); !outcome.ok()) {
    return outcome;
  }
  if (text == nullptr || size <= 0) {
    return {Status::invalid_value};
  }
  if (which == DeviceText::name) {
    std::snprintf(text, size, "%s", info.name);
  } else {
    std::snprintf(text, size, "0000:%02X:00.0", info.pci_bus);
  }
  return {};
}

}  // namespace gpuvet::sim
