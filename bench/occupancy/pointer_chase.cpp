#include <fmt/format.h>

#include "bench/harness/probe.h"
#include "bench/occupancy/occupancy_sweep.h"
#include "loaders/api/platform_descriptor.h"

namespace gpuvet::bench {
namespace {

using Word = std::uint32_t;

/// Gives the index that follows another in the table. It jumps between cache lines by a linear
/// congruence and keeps the position in the line, so a wave's loads coalesce into one request.
struct NextIndex {
  static constexpr Word line_words = 64;

  Word multiplier;
  Word increment;
  Word mask;  // The table's last index.

  Word operator()(Word index) const {
    return ((index / line_words * multiplier + increment) * line_words + index % line_words) & mask;
  }

  /// The function that takes this many steps at once, which lets the host check the kernel cheaply.
  NextIndex repeated(int steps) const {
    NextIndex all{1, 0, mask};
    for (int step = 0; step < steps; ++step) {
      all = {all.multiplier * multiplier, all.increment * multiplier + increment, mask};
    }
    return all;
  }
};

Buffer upload_chase_table(const DeviceSite& site, std::int64_t bytes, const NextIndex& next) {
  std::vector<Word> words(bytes / sizeof(Word));
  for (Word i = 0; i < words.size(); ++i) {
    words[i] = next(i);
  }
  Buffer buffer = site.device.allocate(bytes);
  const ScopedWait wait(site.stream);
  site.stream.upload(std::as_bytes(std::span(words)), buffer);
  site.stream.synchronize();
  return buffer;
}

/// The resources that limit the kernel's occupancy.
struct ChaseResources {
  int threads_per_block;
  int shared_bytes = 0;
  int held_words = kernels::chase_held_words.front();  // Kept in registers by each thread.
};

class PointerChase final : public Probe {
 public:
  /// Precondition: size.buffer_bytes is a power of two.
  PointerChase(const DeviceContext& context, const WorkSize& size, const ChaseResources& resources,
               std::uint64_t seed)
      : Probe(context, kernels::chase_probe(resources.held_words),
              size.threads * std::int64_t{sizeof(Word)}),
        resources_(resources),
        steps_(size.iterations),
        next_{1'664'525, static_cast<Word>(seed) | 1,
              static_cast<Word>(size.buffer_bytes / sizeof(Word) - 1)},
        table_(upload_chase_table(site(), size.buffer_bytes, next_)),
        shape_(linear_launch(size.threads, resources.threads_per_block)) {
    if (const int limit = kernel().attributes().max_threads_per_block;
        resources.threads_per_block > limit) {
      throw NotApplicable(
          fmt::format("the driver limits this kernel to {} threads per block", limit));
    }
    shape_.shared_bytes = resources.shared_bytes;
    occupancy_ = occupancy_on(site(), kernels::processor_of(context), kernel(),
                              resources.threads_per_block, resources.shared_bytes);
  }

  void enqueue(CallKind kind) override {
    // In a warm-up call, odd threads start at their neighbour's index, which changes the answer.
    const Word start_mask = next_.mask - (kind == CallKind::warm_up ? 1 : 0);
    kernel().launch(stream(), shape_, table_.handle(), start_mask, output(), steps_,
                    resources_.shared_bytes / int{sizeof(Word)});
  }
  void check_output() override {
    expect_output([this, last_index = next_.repeated(steps_)](Word i) {
      Word value = last_index(i);
      for (int held = 0; held < resources_.held_words; ++held) {
        value = (value ^ next_(i % 2 + held)) * 31;
      }
      return value;
    });
  }
  std::optional<OccupancyRecord> occupancy() const override { return occupancy_; }

 private:
  ChaseResources resources_;
  int steps_;
  NextIndex next_;
  Buffer table_;
  LaunchShape shape_;
  OccupancyRecord occupancy_;
};

}  // namespace

std::vector<Benchmark> pointer_chase_benchmarks(const DeviceContext& context,
                                                const WorkSize& size) {
  std::vector<Benchmark> benchmarks;
  const auto add = [&](const char* axis, int value, const ChaseResources& resources) {
    benchmarks.push_back({{.check = {fmt::format("occupancy/{}/{}", axis, value)},
                           .bytes = size.threads * size.iterations * std::int64_t{sizeof(Word)}},
                          factory_of<PointerChase>(context, size, resources)});
  };
  const DeviceLimits limits = kernels::code_device(context.site()).limits();
  const int max_threads =
      static_cast<int>(limits.threads_per_block.value_or(kernels::default_block_size));
  for (int threads = 32; threads <= std::min(max_threads, 1024); threads *= 2) {
    add("threads", threads, {threads});
  }
  const int threads = std::min(max_threads, 128);
  for (const int kib : {8, 16, 32, 48, 64, 96, 160}) {
    const int bytes = kib << 10;
    // Some OpenCL drivers reserve a few bytes of the shared memory that they report.
    if (limits.shared_bytes_per_block_opt_in ? bytes <= limits.shared_bytes_per_block_opt_in
                                             : bytes < limits.shared_bytes_per_block) {
      add("shared_kib", kib, {threads, bytes});
    }
  }
  if (descriptor_of(kernels::processor_of(context).platform).loads_images()) {
    for (const int words : kernels::chase_held_words) {
      add("held_words", words, {.threads_per_block = threads, .held_words = words});
    }
  }
  return benchmarks;
}

}  // namespace gpuvet::bench
