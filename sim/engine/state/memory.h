#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/engine/system.h"

namespace gpuvet::sim {

/// Device memory, or host memory that a device can access. Device addresses fault on the host, and
/// their contents are in a separate backing range. New allocations are filled with junk.
class Allocation : Immovable {
 public:
  enum class Kind { allocated, global, registered };

  /// Pinned memory has no device. Throws std::bad_alloc.
  Allocation(std::size_t bytes, std::optional<int> device);
  /// A module's global variable, which holds `initial` followed by zeros.
  Allocation(std::size_t bytes, int device, std::string_view initial);
  /// A registered range of the program's own memory.
  Allocation(void* address, std::size_t bytes);

  Kind kind() const { return kind_; }
  void* address() const { return address_; }
  std::size_t bytes() const { return bytes_; }
  std::optional<int> device() const { return device_; }
  bool is_freed() const { return freed_; }
  /// True if the program has asked for a device pointer to this host memory.
  bool is_mapped() const { return mapped_; }
  void map() { mapped_ = true; }
  /// Returns text such as "64 bytes of device 0 memory".
  std::string describe() const;

  /// Returns the backing address of `pointer`. Throws Misuse, naming `role`, unless the bytes from
  /// `pointer + begin` to `pointer + end` are allocated and accessible from `device`.
  std::byte* access(std::string_view role, int device, const void* pointer, std::int64_t begin,
                    std::int64_t end);
  /// Like access(), for a sparsely used range. The caller must touch() each part before using it.
  std::byte* check(std::string_view role, int device, const void* pointer, std::int64_t begin,
                   std::int64_t end) const;
  /// Prepares backing bytes for use. Returns false if they are not all in this allocation.
  bool touch(const std::byte* first, std::size_t count);

  void free();

 private:
  std::byte* contents() const { return device_ ? contents_->data() : address_; }
  void add_junk(std::size_t begin, std::size_t end);

  Kind kind_ = Kind::allocated;
  std::size_t bytes_;
  std::optional<int> device_;
  std::optional<AddressRange> addresses_;
  std::byte* address_;
  std::optional<AddressRange> contents_;
  std::vector<bool> has_junk_;  // One flag per block, so that unused memory costs nothing.
  bool freed_ = false;
  bool mapped_ = false;
};

/// Every allocation of one vendor's stack.
class Memory {
 public:
  void* allocate(std::size_t bytes, std::optional<int> device);
  Allocation& add_global(std::size_t bytes, int device, std::string_view initial);
  void add_registration(void* address, std::size_t bytes);
  void free(Allocation& allocation);

  /// Returns the allocation, even a freed one, that `pointer` is in or just past, or else null.
  Allocation* find(const void* pointer);
  /// Returns an allocation that overlaps the range, or null.
  const Allocation* find_overlap(const void* pointer, std::size_t bytes) const;
  std::vector<Allocation*> live_on(int device);
  std::size_t used_bytes(int device) const;
  std::vector<std::string> describe_live() const;

 private:
  Allocation& add(std::unique_ptr<Allocation> allocation);

  std::map<std::uintptr_t, std::unique_ptr<Allocation>> allocations_;
  std::deque<std::uintptr_t> recently_freed_;  // Kept to detect use after free.
  std::map<std::optional<int>, std::size_t> used_bytes_;
};

}  // namespace gpuvet::sim
