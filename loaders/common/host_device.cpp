#include "loaders/common/host_device.h"

#include <cstring>
#include <new>

#include "core/os/guarded_memory.h"

namespace gpuvet {
namespace {

/// A cache line, so that speed does not depend on where the allocator puts a matrix.
constexpr std::align_val_t host_alignment{64};

class HostStream final : public Stream {
 public:
  void record(Event& event) override { static_cast<HostEvent&>(event).stamp(); }
  void synchronize() override {}
  void* handle() const override { return nullptr; }

 private:
  void enqueue_upload(const void* source, void* buffer, std::size_t offset,
                      std::size_t bytes) override {
    std::memcpy(static_cast<std::byte*>(buffer) + offset, source, bytes);
  }
  void enqueue_download(void* buffer, std::size_t offset, void* destination,
                        std::size_t bytes) override {
    std::memcpy(destination, static_cast<std::byte*>(buffer) + offset, bytes);
  }
  void enqueue_copy(void* source, void* destination, std::size_t bytes) override {
    std::memcpy(destination, source, bytes);
  }
  void enqueue_fill(void* buffer, std::byte value, std::size_t bytes) override {
    std::memset(buffer, std::to_integer<int>(value), bytes);
  }
};

class HostDevice final : public Device {
 public:
  std::unique_ptr<Stream> create_stream() override { return std::make_unique<HostStream>(); }
  std::unique_ptr<Event> create_event() override { return std::make_unique<HostEvent>(); }
  MemoryLimits memory_limits() const override {
    const std::size_t available = available_memory_bytes();
    return {available, available, true};
  }
  bool is_host() const override { return true; }

  Buffer allocate_guarded(std::size_t bytes) override {
    try {
      auto memory = std::make_shared<GuardedMemory>(bytes);
      return {{memory->data(), [memory](void* /*address*/) mutable { memory.reset(); }}, bytes};
    } catch (const std::system_error& error) {
      throw Unsupported(SkipReason::out_of_memory,
                        "the host has no room: " + error.code().message());
    }
  }

 private:
  Resource allocate_memory(std::size_t bytes) override {
    return {::operator new(bytes, host_alignment),
            [](void* address) { ::operator delete(address, host_alignment); }};
  }
  Resource allocate_pinned_memory(std::size_t bytes) override { return allocate_memory(bytes); }
};

}  // namespace

std::vector<DeviceStack> HostBackend::device_stacks() const {
  return {{.device = {.kind = DeviceKind::cpu,
                      .name = cpu_model(),
                      .memory_bytes = total_memory_bytes()},
           .stack = {.libraries = libraries_}}};
}

std::unique_ptr<Device> HostBackend::open_device(int /*index*/) {
  return std::make_unique<HostDevice>();
}

}  // namespace gpuvet
