#include "loaders/ggml/device.h"

#include <algorithm>

#include <fmt/format.h>

#include "loaders/common/host_device.h"

namespace gpuvet::ggml {
namespace {

/// A ggml_backend_t. Only graphs are queued on it. ggml's copies block, but do not wait for the
/// queue, so each one synchronises first.
class BackendStream final : public Stream {
 public:
  explicit BackendStream(const BackendDevice& device) : device_(device), api_(device.api()) {
    backend_ = {catching(api_.dev_init, [&] { return api_.dev_init(device.handle(), nullptr); }),
                api_.backend_free};
    if (!backend_) {
      throw VendorError(-1, std::string(api_.dev_init.name) + " returned no backend");
    }
    start_threads();
  }

  void record(Event& event) override {
    synchronize();
    static_cast<HostEvent&>(event).stamp();
  }
  void synchronize() override {
    catching(api_.synchronize, [&] { api_.synchronize(handle()); });
  }
  void* handle() const override { return backend_.get(); }

 private:
  /// Without a pool, a CPU backend that was built without OpenMP starts threads for every graph.
  void start_threads() {
    const auto set_count = device_.extension<SetThreadCount>("ggml_backend_set_n_threads");
    if (!set_count) {
      return;
    }
    // llama.cpp runs one thread on each physical core, because hyperthreads slow its barriers.
    const int threads = std::min(usable_core_count(), GgmlApi::max_threads);
    set_count(handle(), threads);
    const auto new_pool = device_.extension<NewThreadPool>("ggml_threadpool_new");
    const auto free_pool = device_.extension<FreeThreadPool>("ggml_threadpool_free");
    const auto set_pool = device_.extension<SetThreadPool>("ggml_backend_cpu_set_threadpool");
    if (new_pool && free_pool && set_pool) {
      ThreadPoolParams params{};
      api_.threadpool_params_init(&params, threads);
      thread_pool_ = {new_pool(&params), free_pool};
      set_pool(handle(), thread_pool_.get());
    }
  }

  void enqueue_upload(const void* source, void* buffer, std::size_t offset,
                      std::size_t bytes) override {
    synchronize();
    catching(api_.tensor_set,
             [&] { api_.tensor_set(device_.memory_of(buffer).bytes, source, offset, bytes); });
  }
  void enqueue_download(void* buffer, std::size_t offset, void* destination,
                        std::size_t bytes) override {
    synchronize();
    catching(api_.tensor_get,
             [&] { api_.tensor_get(device_.memory_of(buffer).bytes, destination, offset, bytes); });
  }
  void enqueue_copy(void* source, void* destination, std::size_t bytes) override {
    synchronize();
    // ggml copies only between tensors of one shape, and the destination may be the larger.
    const Resource context = create_context(api_, 2);
    const auto first_bytes_of = [&](void* buffer) {
      void* const view = api_.view(context.get(), device_.memory_of(buffer).bytes,
                                   static_cast<Count>(bytes), 1, 1, 1, bytes, bytes, bytes, 0);
      checked(api_, api_.view_init, view);
      return view;
    };
    catching(api_.tensor_copy,
             [&] { api_.tensor_copy(first_bytes_of(source), first_bytes_of(destination)); });
  }
  // Not every backend has ggml_backend_tensor_memset(), and Vulkan's clear() can only write zeros.
  void enqueue_fill(void* buffer, std::byte value, std::size_t bytes) override {
    const std::vector chunk(std::min<std::size_t>(bytes, 16 << 20), value);
    for (std::size_t done = 0; done < bytes; done += chunk.size()) {
      enqueue_upload(chunk.data(), buffer, done, std::min(chunk.size(), bytes - done));
    }
  }

  const BackendDevice& device_;
  const GgmlApi& api_;
  Resource thread_pool_;  // Outlives the backend.
  Resource backend_;
};

}  // namespace

std::unique_ptr<Device> open_device(const GgmlApi& api, void* ggml_device) {
  return std::make_unique<BackendDevice>(api, ggml_device);
}

Resource create_context(const GgmlApi& api, Size tensors, Size extra_bytes) {
  return {api.init({tensors * api.tensor_overhead() + extra_bytes, nullptr, true}), api.free};
}

Resource own_buffer(const GgmlApi& api, void* buffer, void* buffer_type) {
  if (buffer == nullptr) {
    throw Unsupported(SkipReason::out_of_memory,
                      fmt::format("ggml could not allocate a buffer of type {}",
                                  text_or_empty(api.buft_name(buffer_type))));
  }
  return {buffer, api.buffer_free};
}

BackendDevice::BackendDevice(const GgmlApi& api, void* device)
    : api_(api),
      device_(device),
      buffer_type_(catching(api.dev_buffer_type, [&] { return api.dev_buffer_type(device); })),
      is_host_(api.buft_is_host(buffer_type_)) {}

std::unique_ptr<Stream> BackendDevice::create_stream() {
  return std::make_unique<BackendStream>(*this);
}

std::unique_ptr<Event> BackendDevice::create_event() {
  return std::make_unique<HostEvent>();
}

MemoryLimits BackendDevice::memory_limits() const {
  Size free = 0;
  Size total = 0;
  api_.dev_memory(device_, &free, &total);
  // The CPU backend calls all memory free. A backend that does not know answers 0 or 1.
  if (is_host_ || total <= 1) {
    free = available_memory_bytes();
  }
  // A buffer type's maximum size only says how to group tensors: a larger one gets its own buffer.
  return {free, free};
}

Resource BackendDevice::allocate_buffer(void* buffer_type, std::size_t bytes) const {
  // The kernel grants host memory that it does not have, and kills the process that touches it.
  const bool may_fit = !api_.buft_is_host(buffer_type) || bytes <= available_memory_bytes();
  void* const buffer = catching(api_.buft_alloc_buffer, [&] {
    return may_fit ? api_.buft_alloc_buffer(buffer_type, bytes) : nullptr;
  });
  return own_buffer(api_, buffer, buffer_type);
}

Resource BackendDevice::allocate_memory(std::size_t bytes) {
  auto memory = std::make_unique<Memory>();
  memory->buffer = allocate_buffer(buffer_type_, bytes);
  memory->context = create_context(api_, 1);
  memory->bytes =
      api_.new_tensor(memory->context.get(), GgmlApi::i8, static_cast<Count>(bytes), 1, 1, 1);
  void* const base = api_.buffer_base(memory->buffer.get());
  checked(api_, api_.tensor_alloc, memory->buffer.get(), memory->bytes, base);
  // Vulkan and OpenCL give every buffer the same made-up base address.
  void* const handle = is_host_ ? base : memory.get();
  memories_[handle] = std::move(memory);
  return {handle, [this](void* freed) { memories_.erase(freed); }};
}

Resource BackendDevice::allocate_pinned_memory(std::size_t bytes) {
  void* const pinned = api_.dev_host_buffer_type(device_);
  std::shared_ptr<void> buffer =
      allocate_buffer(pinned != nullptr ? pinned : api_.cpu_buffer_type(), bytes);
  return {api_.buffer_base(buffer.get()), [buffer](void* /*address*/) mutable { buffer.reset(); }};
}

}  // namespace gpuvet::ggml
