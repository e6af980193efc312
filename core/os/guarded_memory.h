#pragma once

#include <cstddef>
#include <optional>

#include "core/immovable.h"

namespace gpuvet {

/// Memory between two protected guard zones. An access to a zone, from any thread, is recorded and
/// then allowed, so that the process survives to report it. Untouched pages use no memory.
class GuardedMemory : Immovable {
 public:
  /// The size of a guard zone, and a multiple of any page size.
  static constexpr std::size_t granule = 1 << 16;

  /// Precondition: `bytes` is a multiple of the granule. Throws std::system_error.
  explicit GuardedMemory(std::size_t bytes);
  ~GuardedMemory();

  std::byte* data() const { return data_; }

  /// Returns the offset from `data` of the first guard zone access since the last call. Returns
  /// nullopt if there was none, or if `data` is not the start of a GuardedMemory.
  static std::optional<std::ptrdiff_t> take_stray_access(const void* data);

 private:
  std::byte* data_;
  std::size_t bytes_;
};

}  // namespace gpuvet
