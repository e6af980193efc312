#pragma once

// A stand-in for a GPU that computes nothing. Each call takes the time that stated rates give it,
// and the host sleeps while it waits. What is left is gpuvet's own work on the host.

#include <cstring>
#include <map>
#include <thread>

#include "loaders/api/target.h"
#include "reference/host_array.h"

namespace gpuvet::bench {

struct DeviceRates {
  double bytes_per_second;
  std::map<DType, double> flops;  // In each second, for the types that the library has.
  Seconds launch{8e-6};           // The shortest that any call takes.
  Seconds allocation{1e-3};
};

class ModelEvent final : public Event {
 public:
  Seconds time_since(const Event& start) const override;

  Seconds time{};
};

class ModelStream final : public Stream {
 public:
  explicit ModelStream(const DeviceRates& rates) : rates_(rates) {}

  static void sleep_until(Seconds time) { std::this_thread::sleep_for(time - clock_.elapsed()); }

  /// Queues work that is bound by arithmetic or by memory, whichever is slower.
  void run(double bytes, Seconds arithmetic = {}) {
    busy_until_ = std::max(busy_until_, clock_.elapsed()) +
                  std::max({rates_.launch, arithmetic, Seconds(bytes / rates_.bytes_per_second)});
  }

  void record(Event& event) override {
    busy_until_ = std::max(busy_until_, clock_.elapsed());
    static_cast<ModelEvent&>(event).time = busy_until_;
  }
  void synchronize() override { sleep_until(busy_until_); }
  void* handle() const override { return nullptr; }

  std::size_t bytes_on_bus = 0;
  std::uint32_t blocks = 0;  // Of the latest launch.
  std::map<std::size_t, HostArray>
      elements;  // What a download of one element reads, by its offset.

 private:
  void enqueue_upload(const void* /*source*/, void* /*buffer*/, std::size_t /*offset*/,
                      std::size_t bytes) override {
    bytes_on_bus += bytes;
    run(0);
  }
  void enqueue_download(void* /*buffer*/, std::size_t offset, void* destination,
                        std::size_t bytes) override {
    bytes_on_bus += bytes;
    run(0);
    if (bytes > sizeof(double)) {  // The comparison's report, which starts with its blocks.
      std::memcpy(destination, &blocks, sizeof blocks);
    } else {
      std::memcpy(destination, elements.at(offset).bytes().data(), bytes);
    }
  }
  void enqueue_copy(void* /*source*/, void* /*destination*/, std::size_t bytes) override {
    run(2.0 * static_cast<double>(bytes));
  }
  void enqueue_fill(void* /*buffer*/, std::byte /*value*/, std::size_t bytes) override {
    run(static_cast<double>(bytes));
  }

  static inline const Stopwatch clock_;
  DeviceRates rates_;
  Seconds busy_until_{};
};

inline Seconds ModelEvent::time_since(const Event& start) const {
  ModelStream::sleep_until(time);
  return time - static_cast<const ModelEvent&>(start).time;
}

class ModelDevice final : public Device {
 public:
  ModelDevice(const DeviceRates& rates, std::size_t memory) : rates_(rates), memory_(memory) {}

  std::unique_ptr<Stream> create_stream() override { return std::make_unique<ModelStream>(rates_); }
  std::unique_ptr<Event> create_event() override { return std::make_unique<ModelEvent>(); }
  MemoryLimits memory_limits() const override { return {memory_, memory_}; }

 private:
  Resource allocate_memory(std::size_t /*bytes*/) override {
    std::this_thread::sleep_for(rates_.allocation);
    return {this, [](void* /*nothing*/) {}};
  }
  Resource allocate_pinned_memory(std::size_t bytes) override { return allocate_memory(bytes); }

  DeviceRates rates_;
  std::size_t memory_;
};

}  // namespace gpuvet::bench
