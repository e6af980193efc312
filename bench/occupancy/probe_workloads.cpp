#include "bench/occupancy/probe_workloads.h"

#include <cstring>

#include <fmt/format.h>

#include "kernels/targets/kernel_backend.h"

namespace gpuvet::bench {
namespace {

using Word = std::uint32_t;

Buffer upload_words(const GemmSite& site, std::int64_t bytes, const auto& word_at) {
  std::vector<Word> words(bytes / sizeof(Word));
  for (Word i = 0; i < words.size(); ++i) {
    words[i] = word_at(i);
  }
  Buffer buffer = site.device.allocate(bytes);
  const ScopedWait wait(site.stream);
  site.stream.upload(std::as_bytes(std::span(words)), buffer);
  site.stream.synchronize();
  return buffer;
}

LaunchShape shape_for(std::int64_t all_threads, int threads) {
  return {{static_cast<unsigned>(all_threads / threads), 1, 1},
          {static_cast<unsigned>(threads), 1, 1}};
}

/// A kernel whose output is an array that the host can work out exactly.
class Probe : public Workload {
 public:
  void poison_output() final { output_.poison(); }

 protected:
  Probe(const GemmContext& engine, const kernels::KernelSpec& spec, std::int64_t output_bytes)
      : Workload(engine.site()),
        backend_(kernels::KernelBackend::of(engine.backend())),
        loaded_(load_in_case(backend_, spec, site())),
        output_(site(), output_bytes) {}

  kernels::Processor processor() const { return backend_.processor(site().index); }
  Kernel& kernel() const { return *loaded_.kernel; }
  void* output() { return output_.buffer().handle(); }

  void expect_output(const auto& value_at) {
    const std::span<const std::byte> bytes = output_.fetch();
    decltype(value_at(0)) got{};
    for (Word i = 0; i < bytes.size() / sizeof got; ++i) {
      std::memcpy(&got, &bytes[i * sizeof got], sizeof got);
      if (got != value_at(i)) {
        throw BadSample(fmt::format("element {} of {}'s output is {}, and should be {}", i,
                                    loaded_.record.name, got, value_at(i)));
      }
    }
  }

 private:
  kernels::KernelBackend& backend_;
  kernels::LoadedKernel loaded_;
  Output output_;
};

class EmptyLaunch final : public Probe {
 public:
  EmptyLaunch(const GemmContext& engine, Waiting waiting)
      : Probe(engine, kernels::empty_probe(), 0), waiting_(waiting) {}

  void enqueue(Turn /*turn*/) override {
    kernel().launch(site().stream, {});
    if (waiting_ == Waiting::after_each) {
      site().stream.synchronize();
    }
  }
  std::int64_t plan_runs_of(std::int64_t /*calls*/) override { return 0; }

  /// It writes nothing, so the stream's status is all that there is to check.
  void check_output() override { site().stream.synchronize(); }

 private:
  Waiting waiting_;
};

/// Its buffers are too large to make and check on the host.
class CopyProbe final : public Workload {
 public:
  CopyProbe(const GemmContext& engine, Operands& operands, std::int64_t bytes, std::uint64_t seed)
      : Workload(engine.site()),
        operands_(operands),
        loaded_(load_in_case(kernels::KernelBackend::of(engine.backend()), kernels::copy_probe(),
                             site())),
        words_{.rows = bytes / 4, .columns = 1, .storage = {.ld = bytes / 4}},
        source_(site().device.allocate(bytes)),
        output_(site().device.allocate(bytes)),
        shape_(shape_for(bytes / 16, kernels::usual_threads)),
        wait_(site().stream) {
    // Random, so that neither a wrong address nor compressed memory goes unseen.
    operands.fill({source_, Number::f32, words_}, Generator::normal(Number::f32, seed));
  }

  void enqueue(Turn turn) override {
    loaded_.kernel->launch(site().stream, shape_, source_.handle(), output_.handle(),
                           Word{turn == Turn::decoy});
  }

  void poison_output() override { site().stream.fill(output_, poison_byte); }

  void check_output() override {
    if (const auto mismatch = operands_.compare({output_, Number::f32, words_}, source_, {})) {
      throw BadSample(fmt::format("element {} of {}'s output is not its source's; {} wrong in all",
                                  mismatch->index, loaded_.record.name, mismatch->count));
    }
  }

 private:
  Operands& operands_;
  kernels::LoadedKernel loaded_;
  MatrixView words_;
  Buffer source_;
  Buffer output_;
  LaunchShape shape_;
  ScopedWait wait_;
};

class FmaProbe final : public Probe {
 public:
  FmaProbe(const GemmContext& engine, const kernels::KernelSpec& spec, std::int64_t lanes,
           int rounds)
      : Probe(engine, spec, lanes * std::int64_t{sizeof(float)}),
        threads_(spec.threads),
        rounds_(rounds),
        shape_(shape_for(lanes / std::max(processor().vector_width, 1), threads_)) {}

  void enqueue(Turn turn) override {
    kernel().launch(site().stream, shape_, output(), turn == Turn::decoy ? -1.0F : 1.0F, rounds_);
  }
  void check_output() override {
    expect_output([this](Word i) {
      const int thread = static_cast<int>(i % threads_);
      int sum = 0;
      for (int chain = 0; chain < kernels::fma_chains; ++chain) {
        sum += thread + chain + rounds_ * kernels::fma_steps * (thread % 2 + 1 + chain % 2);
      }
      return static_cast<float>(sum);
    });
  }

 private:
  int threads_;
  int rounds_;
  LaunchShape shape_;
};

/// Links lead from line to line of the table in a scattered order, and keep their place in the
/// line. So a wave's loads are one request, and the host can take many steps in one.
struct Links {
  static constexpr Word line_words = 64;

  Word factor;
  Word addend;
  Word last;

  Word operator()(Word at) const {
    return ((at / line_words * factor + addend) * line_words + at % line_words) & last;
  }

  Links repeated(int steps) const {
    Links all{1, 0, last};
    for (int step = 0; step < steps; ++step) {
      all = {all.factor * factor, all.addend * factor + addend, last};
    }
    return all;
  }
};

class Chase final : public Probe {
 public:
  Chase(const GemmContext& engine, const ChaseShape& chase, Word seed)
      : Probe(engine, kernels::chase_probe(chase.held_words),
              chase.all_threads * std::int64_t{sizeof(Word)}),
        chase_(chase),
        links_{1'664'525, seed | 1, static_cast<Word>(chase.table_bytes / sizeof(Word) - 1)},
        table_(upload_words(site(), chase.table_bytes, links_)),
        shape_(shape_for(chase.all_threads, chase.threads)) {
    if (const int most = kernel().attributes().max_threads_per_block; chase.threads > most) {
      throw NotApplicable(fmt::format("the driver allows the kernel {} threads in a block", most));
    }
    shape_.shared_bytes = chase.shared_bytes;
    occupancy_ = occupancy_on(site(), processor(), kernel(), chase.threads, chase.shared_bytes);
  }

  void enqueue(Turn turn) override {
    // The decoy's odd threads start from their neighbours' links, which is no less work.
    const Word last_start = links_.last - (turn == Turn::decoy ? 1 : 0);
    kernel().launch(site().stream, shape_, table_.handle(), last_start, output(), chase_.steps,
                    chase_.shared_bytes / int{sizeof(Word)});
  }
  void check_output() override {
    expect_output([this, whole_way = links_.repeated(chase_.steps)](Word i) {
      Word at = whole_way(i);
      for (int held = 0; held < chase_.held_words; ++held) {
        at = (at ^ links_(i % 2 + held)) * 31;
      }
      return at;
    });
  }
  std::optional<OccupancyRecord> occupancy() const override { return occupancy_; }

 private:
  ChaseShape chase_;
  Links links_;
  Buffer table_;
  LaunchShape shape_;
  OccupancyRecord occupancy_;
};

}  // namespace

std::unique_ptr<Workload> make_empty_launch(const GemmContext& engine, Waiting waiting) {
  return std::make_unique<EmptyLaunch>(engine, waiting);
}

std::unique_ptr<Workload> make_copy(const GemmContext& engine, Operands& operands,
                                    std::int64_t bytes, std::uint64_t seed) {
  return std::make_unique<CopyProbe>(engine, operands, bytes, seed);
}

std::unique_ptr<Workload> make_fma(const GemmContext& engine, std::int64_t lanes, int rounds) {
  return std::make_unique<FmaProbe>(engine, kernels::fma_probe(kernels::processor_of(engine)),
                                    lanes, rounds);
}

std::unique_ptr<Workload> make_chase(const GemmContext& engine, const ChaseShape& shape,
                                     std::uint64_t seed) {
  return std::make_unique<Chase>(engine, shape, static_cast<Word>(seed));
}

}  // namespace gpuvet::bench
