#include "sim/engine/state/memory.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "sim/engine/errors.h"

namespace gpuvet::sim {
namespace {

constexpr int junk = 0xcd;  // A huge negative number in every floating-point format.
constexpr std::size_t block_bytes = 4096;
constexpr std::size_t remembered_frees = 256;

std::uintptr_t number_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

}  // namespace

Allocation::Allocation(std::size_t bytes, std::optional<int> device)
    : bytes_(bytes), device_(device), addresses_(bytes), address_(addresses_->data()) {
  if (device) {
    contents_.emplace(bytes).open();
    has_junk_.resize(bytes / block_bytes + 1);
  } else {
    addresses_->open();
    std::memset(address_, junk, bytes);
  }
}

Allocation::Allocation(std::size_t bytes, int device, std::string_view initial)
    : Allocation(bytes, device) {
  kind_ = Kind::global;
  has_junk_.flip();
  initial.copy(reinterpret_cast<char*>(contents_->data()), bytes);
}

Allocation::Allocation(void* address, std::size_t bytes)
    : kind_(Kind::registered), bytes_(bytes), address_(static_cast<std::byte*>(address)) {}

std::string Allocation::describe() const {
  if (kind_ == Kind::registered) {
    return fmt::format("{} bytes of registered memory", bytes_);
  }
  return device_ ? fmt::format("{} bytes of device {} memory", bytes_, *device_)
                 : fmt::format("{} bytes of pinned memory", bytes_);
}

std::byte* Allocation::access(std::string_view role, int device, const void* pointer,
                              std::int64_t begin, std::int64_t end) {
  std::byte* const seen = check(role, device, pointer, begin, end);
  touch(seen + begin, end - begin);
  return seen;
}

std::byte* Allocation::check(std::string_view role, int device, const void* pointer,
                             std::int64_t begin, std::int64_t end) const {
  const auto misuse = [&](const std::string& message) {
    return Misuse(Status::invalid_value, fmt::format("{} {}", role, message));
  };
  const auto offset = static_cast<std::int64_t>(number_of(pointer) - number_of(address()));
  if (freed_) {
    throw misuse(fmt::format("is in {}, already freed", describe()));
  }
  if (device_ && *device_ != device) {
    throw misuse(fmt::format("is in {}, but the work is on device {}", describe(), device));
  }
  if (begin < -offset || end > static_cast<std::int64_t>(bytes_) - offset) {
    throw misuse(fmt::format("is out of bounds: it spans {} bytes from offset {} in {}",
                             end - begin, offset + begin, describe()));
  }
  return contents() + offset;
}

bool Allocation::touch(const std::byte* first, std::size_t count) {
  const std::size_t offset = number_of(first) - number_of(contents());
  if (offset > bytes_ || count > bytes_ - offset) {
    return false;
  }
  if (device_) {
    add_junk(offset, offset + count);
  }
  return true;
}

void Allocation::free() {
  freed_ = true;
  addresses_->close();
  contents_.reset();
}

void Allocation::add_junk(std::size_t begin, std::size_t end) {
  for (std::size_t block = begin / block_bytes; block * block_bytes < end; ++block) {
    if (!has_junk_[block]) {
      const std::size_t start = block * block_bytes;
      std::memset(contents_->data() + start, junk, std::min(block_bytes, bytes_ - start));
      has_junk_[block] = true;
    }
  }
}

Allocation& Memory::add(std::unique_ptr<Allocation> allocation) {
  Allocation& added = *allocation;
  allocations_[number_of(added.address())] = std::move(allocation);
  used_bytes_[added.device()] += added.bytes();
  return added;
}

void* Memory::allocate(std::size_t bytes, std::optional<int> device) {
  return add(std::make_unique<Allocation>(bytes, device)).address();
}

Allocation& Memory::add_global(std::size_t bytes, int device, std::string_view initial) {
  return add(std::make_unique<Allocation>(bytes, device, initial));
}

void Memory::add_registration(void* address, std::size_t bytes) {
  add(std::make_unique<Allocation>(address, bytes));
}

void Memory::free(Allocation& allocation) {
  used_bytes_[allocation.device()] -= allocation.bytes();
  if (allocation.kind() == Allocation::Kind::registered) {
    allocations_.erase(number_of(allocation.address()));  // The range is pageable again.
    return;
  }
  allocation.free();
  recently_freed_.push_back(number_of(allocation.address()));
  if (recently_freed_.size() > remembered_frees) {
    allocations_.erase(recently_freed_.front());
    recently_freed_.pop_front();
  }
}

Allocation* Memory::find(const void* pointer) {
  const auto next = allocations_.upper_bound(number_of(pointer));
  if (next == allocations_.begin()) {
    return nullptr;
  }
  const auto& [start, allocation] = *std::prev(next);
  // A guard page follows each allocated range, but another object may follow a registered one.
  const std::size_t slack = allocation->kind() == Allocation::Kind::registered ? 0 : 1;
  return number_of(pointer) - start < allocation->bytes() + slack ? allocation.get() : nullptr;
}

const Allocation* Memory::find_overlap(const void* pointer, std::size_t bytes) const {
  const auto next = allocations_.lower_bound(number_of(pointer) + bytes);
  if (next == allocations_.begin()) {
    return nullptr;
  }
  const auto& [start, allocation] = *std::prev(next);
  return start + allocation->bytes() > number_of(pointer) ? allocation.get() : nullptr;
}

std::vector<Allocation*> Memory::live_on(int device) {
  std::vector<Allocation*> live;
  for (const auto& [start, allocation] : allocations_) {
    if (!allocation->is_freed() && allocation->device() == device) {
      live.push_back(allocation.get());
    }
  }
  return live;
}

std::size_t Memory::used_bytes(int device) const {
  const auto found = used_bytes_.find(device);
  return found == used_bytes_.end() ? 0 : found->second;
}

std::vector<std::string> Memory::describe_live() const {
  std::vector<std::string> descriptions;
  for (const auto& [start, allocation] : allocations_) {
    if (!allocation->is_freed() && allocation->kind() != Allocation::Kind::global) {
      descriptions.push_back(allocation->describe());
    }
  }
  return descriptions;
}

}  // namespace gpuvet::sim
