#pragma once

#include <cstdio>
#include <cstring>
#include <string_view>

#include "sim/facades/attributes.h"

namespace gpuvet::sim {

/// Where the simulated fields lie in one version of cudaDeviceProp or hipDeviceProp_t, in bytes.
/// The name always comes first, so 0 marks a field that the version lacks. The defaults are those
/// of CUDA 11 and 12, which HIP copies from ROCm 6.
struct PropertiesLayout {
  std::size_t size = 0;
  std::size_t uuid = 256;
  std::size_t total_memory = 288;  // Then a block's shared memory and registers, and the warp size.
  std::size_t block_threads = 320;  // Then the largest block and grid, on three axes each.
  std::size_t major = 360;          // Then the minor version.
  std::size_t multiprocessors = 388;
  std::size_t integrated = 396;
  std::size_t pci_bus = 584;
  std::size_t l2_bytes = 616;
  std::size_t multiprocessor_threads = 624;
  std::size_t architecture = 0;
};

/// Writes the whole structure, as the real call does, so that too small a buffer is overrun here
/// too. Fields that are not simulated are zero.
inline Outcome write_properties(const Call& call, void* properties, int device,
                                const PropertiesLayout& layout) {
  DeviceFacts facts;
  if (const Outcome outcome = engine::describe_device(call, device, facts); !outcome.ok()) {
    return outcome;
  }
  if (properties == nullptr) {
    return {Status::invalid_value};
  }
  char* const bytes = static_cast<char*>(properties);
  const auto put = [&](std::size_t offset, const auto&... fields) {
    ((std::memcpy(bytes + offset, &fields, sizeof fields), offset += sizeof fields), ...);
  };
  const Limits& limits = facts.limits;
  const auto block = [&](int axis) { return max_block_size(call.vendor, limits, axis); };
  const auto grid = [&](int axis) { return max_grid_size(call.vendor, axis); };
  std::memset(bytes, 0, layout.size);
  std::string_view(facts.name).copy(bytes, 255);
  put(layout.total_memory, facts.memory_bytes,
      static_cast<std::size_t>(limits.shared_bytes_per_block), limits.registers_per_block,
      limits.warp_size);
  put(layout.block_threads, limits.threads_per_block, block(0), block(1), block(2), grid(0),
      grid(1), grid(2));
  put(layout.major, facts.major, facts.minor);
  put(layout.multiprocessors, counted_multiprocessors(call.vendor, facts));
  put(layout.integrated, facts.integrated ? 1 : 0);
  put(layout.pci_bus, facts.pci_bus);
  put(layout.l2_bytes, limits.l2_bytes);
  put(layout.multiprocessor_threads, limits.threads_per_multiprocessor);
  if (layout.uuid != 0) {
    put(layout.uuid, facts.uuid);
  }
  if (layout.architecture != 0) {
    std::string_view(facts.architecture).copy(bytes + layout.architecture, 255);
  }
  return {};
}

inline Outcome write_bus_id(const Call& call, char* text, int size, int device) {
  DeviceFacts facts;
  if (const Outcome outcome = engine::describe_device(call, device, facts); !outcome.ok()) {
    return outcome;
  }
  if (text == nullptr || size <= 0) {
    return {Status::invalid_value};
  }
  std::snprintf(text, size, "0000:%02X:00.0", facts.pci_bus);
  return {};
}

/// A name that does not fit is cut short.
inline Outcome write_name(const Call& call, char* name, int size, int device) {
  DeviceFacts facts;
  if (const Outcome outcome = engine::describe_device(call, device, facts); !outcome.ok()) {
    return outcome;
  }
  if (name == nullptr || size <= 0) {
    return {Status::invalid_value};
  }
  std::snprintf(name, size, "%s", facts.name);
  return {};
}

}  // namespace gpuvet::sim
