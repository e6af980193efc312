#pragma once

// Implements Device on the CUDA runtime, the CUDA driver or HIP, whose API tables use the same
// member names.

#include "loaders/api/device.h"
#include "loaders/common/api_table.h"
#include "loaders/common/latch.h"

namespace gpuvet {

/// The runtimes have one copy function that takes a direction; the driver has one for each.
template <class Api>
concept RuntimeStyle = requires(Api api) { api.memcpy_async; };

template <class Api>
class VendorEvent final : public Event {
 public:
  explicit VendorEvent(const Api& api)
      : api_(api), event_(own(api, create(api), api.event_destroy)) {}
  VendorEvent(const Api& api, unsigned flags)
      : api_(api), event_(own(api, query(api, api.event_create, flags), api.event_destroy)) {}

  Seconds time_since(const Event& start) const override {
    checked(api_, api_.event_synchronize, handle());
    return std::chrono::duration<double, std::milli>(query(
        api_, api_.event_elapsed_time, static_cast<const VendorEvent&>(start).handle(), handle()));
  }

  void* handle() const { return event_.get(); }

 private:
  static void* create(const Api& api) {
    if constexpr (requires { Api::event_default; }) {
      return query(api, api.event_create, Api::event_default);
    } else {
      return query(api, api.event_create);
    }
  }

  const Api& api_;
  Resource event_;
};

/// Copies go on the stream too: a non-blocking stream does not wait for "synchronous" ones.
template <class Api>
class VendorStream final : public Stream {
 public:
  explicit VendorStream(const Api& api)
      : api_(api), stream_(query(api, api.stream_create, Api::stream_non_blocking)) {}
  ~VendorStream() override {
    release(api_, api_.stream_synchronize, stream_);
    release(api_, api_.stream_destroy, stream_);
  }

  void record(Event& event) override {
    checked(api_, api_.event_record, static_cast<VendorEvent<Api>&>(event).handle(), stream_);
  }
  void synchronize() override { checked(api_, api_.stream_synchronize, stream_); }
  void* handle() const override { return stream_; }

  bool block(Seconds timeout) override {
    if (!api_.launch_host_function) {
      return false;
    }
    latch_.close(timeout);
    const auto wait = [](void* latch) { static_cast<Latch*>(latch)->wait(); };
    if (api_.launch_host_function(stream_, wait, &latch_) == 0) {
      return true;
    }
    // The function may be exported but unimplemented. A dead context will fail the next call.
    if constexpr (RuntimeStyle<Api>) {
      api_.take_last_error();
    }
    return false;
  }
  bool unblock() override { return latch_.open(); }

 private:
  void enqueue_upload(const void* source, void* buffer, std::size_t offset,
                      std::size_t bytes) override {
    buffer = static_cast<std::byte*>(buffer) + offset;
    if constexpr (RuntimeStyle<Api>) {
      checked(api_, api_.memcpy_async, buffer, source, bytes, Api::host_to_device, stream_);
    } else {
      checked(api_, api_.upload_async, buffer, source, bytes, stream_);
    }
  }
  void enqueue_download(void* buffer, std::size_t offset, void* destination,
                        std::size_t bytes) override {
    buffer = static_cast<std::byte*>(buffer) + offset;
    if constexpr (RuntimeStyle<Api>) {
      checked(api_, api_.memcpy_async, destination, buffer, bytes, Api::device_to_host, stream_);
    } else {
      checked(api_, api_.download_async, destination, buffer, bytes, stream_);
    }
  }
  void enqueue_copy(void* source, void* destination, std::size_t bytes) override {
    if constexpr (RuntimeStyle<Api>) {
      checked(api_, api_.memcpy_async, destination, source, bytes, Api::device_to_device, stream_);
    } else {
      checked(api_, api_.copy_async, destination, source, bytes, stream_);
    }
  }
  void enqueue_fill(void* buffer, std::byte value, std::size_t bytes) override {
    checked(api_, api_.memset_async, buffer, std::to_integer<unsigned char>(value), bytes, stream_);
  }

  const Api& api_;
  void* stream_;
  Latch latch_;
};

/// Works on whichever device is current in the vendor's API.
template <class Api, class Interface = Device>
class VendorDevice : public Interface {
 public:
  explicit VendorDevice(const Api& api) : api_(api) {}

  std::unique_ptr<Stream> create_stream() final {
    return std::make_unique<VendorStream<Api>>(api_);
  }
  std::unique_ptr<Event> create_event() final { return std::make_unique<VendorEvent<Api>>(api_); }
  std::unique_ptr<Event> create_timing_event() final {
    // A default HIP event flushes the caches, which the work after it would pay for.
    if constexpr (requires { Api::event_for_timing; }) {
      try {
        return std::make_unique<VendorEvent<Api>>(api_, Api::event_for_timing);
      } catch (const VendorError& error) {
        if (error.status() != Api::invalid_value) {  // HIP 5.2 rejects the flag this way.
          throw;
        }
        clear_last_error();
      }
    }
    return create_event();
  }
  MemoryLimits memory_limits() const final {
    std::size_t total = 0;
    const std::size_t free = query(api_, api_.mem_get_info, &total);
    return {free, free};
  }
  void clear_last_error() final {
    if constexpr (RuntimeStyle<Api>) {
      api_.take_last_error();
    }
  }

 protected:
  const Api& api() const { return api_; }

 private:
  Resource allocate_memory(std::size_t bytes) final {
    return own(api_, query(api_, api_.device_alloc, bytes), api_.device_free);
  }
  Resource allocate_pinned_memory(std::size_t bytes) final {
    return own(api_, query(api_, api_.host_alloc, bytes, Api::host_alloc_default), api_.host_free);
  }

  const Api& api_;
};

}  // namespace gpuvet
