#pragma once

#include <cstddef>
#include <optional>

#include "core/immovable.h"

namespace gpuvet {

/// Memory between two guard zones that no access may touch. One that does is noted and allowed,
/// in whichever thread, so that the process lives to tell of it. Untouched pages cost nothing.
class GuardedMemory : Immovable {
 public:
  /// The size of a guard zone, and a multiple of any page size.
  static constexpr std::size_t granule = 1 << 16;

  /// Precondition: `bytes` is a multiple of the granule. Throws std::system_error.
  explicit GuardedMemory(std::size_t bytes);
  ~GuardedMemory();

  std::byte* data() const { return data_; }

  /// For the memory that starts at `data`: how far from there the first stray access since the last
  /// call was. Nothing if there was none, or if that is not guarded memory.
  static std::optional<std::ptrdiff_t> take_trespass(const void* data);

 private:
  std::byte* data_;
  std::size_t bytes_;
};

}  // namespace gpuvet
