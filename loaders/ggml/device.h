#pragma once

#include <map>
#include <memory>

#include "loaders/api/device.h"
#include "loaders/ggml/ggml_api.h"

namespace gpuvet::ggml {

/// Opens a ggml_backend_dev_t. The table must outlive the result.
std::unique_ptr<Device> open_device(const GgmlApi& api, void* ggml_device);

/// A ggml_context with room to describe this many tensors, whose data goes in buffers.
Resource create_context(const GgmlApi& api, Size tensors, Size extra_bytes = 0);

/// Takes ownership of a ggml_backend_buffer_t. Throws Unsupported if ggml returned none.
Resource own_buffer(const GgmlApi& api, void* buffer, void* buffer_type);

/// Makes a call that may throw, as the Vulkan backend does when the device is lost.
template <class Call>
auto catching(const Symbol& function, Call call) {
  try {
    return call();
  } catch (const VendorError&) {
    throw;
  } catch (const std::exception& error) {
    throw VendorError(-1, std::string(function.name) + " threw an exception: " + error.what());
  }
}

class BackendDevice final : public Device {
 public:
  /// ggml reaches a buffer's contents only through a tensor, so `bytes` is one that covers them.
  struct Memory {
    Resource context;
    Resource buffer;
    void* bytes;
  };

  BackendDevice(const GgmlApi& api, void* device);

  const GgmlApi& api() const { return api_; }
  void* handle() const { return device_; }
  void* buffer_type() const { return buffer_type_; }
  /// False for BLAS, which is a host device too.
  bool is_cpu_backend() const { return api_.dev_type(device_) == GgmlApi::cpu_device; }
  /// Precondition: `handle` is that of a Buffer of this device.
  const Memory& memory_of(void* handle) const { return *memories_.at(handle); }

  /// Returns one of the backend's own functions, which may be absent.
  template <class Signature>
  Function<Signature> extension(const char* name) const {
    return {{name, Need::optional, api_.reg_get_proc_address(api_.dev_reg(device_), name)}};
  }

  std::unique_ptr<Stream> create_stream() override;
  std::unique_ptr<Event> create_event() override;
  MemoryLimits memory_limits() const override;
  bool is_host() const override { return is_host_; }

 private:
  Resource allocate_memory(std::size_t bytes) override;
  Resource allocate_pinned_memory(std::size_t bytes) override;
  Resource allocate_buffer(void* buffer_type, std::size_t bytes) const;

  const GgmlApi& api_;
  void* device_;
  void* buffer_type_;
  bool is_host_;
  std::map<void*, std::unique_ptr<Memory>> memories_;
};

}  // namespace gpuvet::ggml
