#include "bench/driver/round_trip_workloads.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "bench/gemm/gemm_workload.h"
#include "loaders/api/linear_layer.h"

namespace gpuvet::bench {
namespace {

void require_same_bytes(std::span<const std::byte> got, std::span<const std::byte> sent) {
  if (std::memcmp(got.data(), sent.data(), sent.size()) != 0) {
    throw BadSample(fmt::format("byte {} of {} came back changed",
                                std::ranges::mismatch(got, sent).in1 - got.begin(), sent.size()));
  }
}

class Allocating final : public Workload {
 public:
  Allocating(const GemmContext& engine, std::size_t bytes)
      : Workload(engine.site()), bytes_(bytes) {}

  void enqueue(Turn /*turn*/) override {
    last_.reset();
    last_ = site().device.allocate(bytes_);
  }
  void poison_output() override { last_.reset(); }
  /// Its last bytes must hold what they are given.
  void check_output() override {
    const std::array sent{std::byte{1}, std::byte{2}, std::byte{3}, std::byte{4}};
    std::array<std::byte, sent.size()> got{};
    Stream& stream = site().stream;
    const ScopedWait wait(stream);
    stream.upload(sent, last_.value(), bytes_ - sent.size());
    stream.download(last_.value(), got, bytes_ - sent.size());
    stream.synchronize();
    require_same_bytes(got, sent);
  }

 private:
  std::size_t bytes_;
  std::optional<Buffer> last_;
};

class Transfer final : public Workload {
 public:
  Transfer(const GemmContext& engine, Direction direction, HostMemory memory, std::size_t bytes,
           std::uint64_t seed)
      : Workload(engine.site()),
        direction_(direction),
        words_(bytes / sizeof(std::uint64_t)),
        pinned_(site().device.allocate_pinned(memory == HostMemory::pinned ? bytes : 0)),
        pageable_(memory == HostMemory::pageable ? bytes : 0),
        host_(memory == HostMemory::pinned ? pinned_.bytes() : pageable_),
        device_(site(), bytes),
        wait_(site().stream) {
    std::ranges::generate(words_, Random(seed));
    std::ranges::copy(data(), host_.begin());
    site().stream.upload(data(), device_.buffer());
  }

  void enqueue(Turn turn) override {
    if (turn == Turn::decoy) {  // The poison stays.
      return;
    }
    if (direction_ == Direction::upload) {
      site().stream.upload(host_, device_.buffer());
    } else {
      site().stream.download(device_.buffer(), host_);
    }
    site().stream.synchronize();
  }

  void poison_output() override {
    if (direction_ == Direction::upload) {
      device_.poison();
    } else {
      std::ranges::fill(host_, poison_byte);
    }
  }

  void check_output() override {
    require_same_bytes(direction_ == Direction::upload ? device_.fetch() : host_, data());
  }

 private:
  std::span<const std::byte> data() const { return std::as_bytes(std::span(words_)); }

  Direction direction_;
  std::vector<std::uint64_t> words_;
  PinnedBuffer pinned_;
  std::vector<std::byte> pageable_;
  std::span<std::byte> host_;  // One of those two.
  Output device_;
  ScopedWait wait_;
};

class AwaitedGemm final : public Workload {
 public:
  AwaitedGemm(const GemmContext& engine, Operands& operands, const GemmProblem& problem,
              std::uint64_t seed)
      : Workload(engine.site()), gemm_(site(), operands, engine.gemm(), problem, seed) {}

  void verify() override { gemm_.verify(); }

  void enqueue(Turn turn) override {
    gemm_.enqueue(turn);
    site().stream.synchronize();
  }
  void poison_output() override { gemm_.poison_output(); }
  void check_output() override { gemm_.check_output(); }

 private:
  GemmWorkload gemm_;
};

/// Checked in the three ways that a GemmWorkload is, but on the host, where its output arrives.
class ForwardPass final : public Workload {
 public:
  ForwardPass(const GemmContext& engine, const GemmProblem& problem, std::uint64_t seed)
      : Workload(engine.site()),
        problem_(problem),
        seed_(seed),
        random_(random_gemm(problem, seed, false)),
        layer_(engine, problem.dtype, problem.shape.k, problem.shape.m) {}

  void verify() override {
    const MatrixView view = problem_.view_c();
    const PatternedGemm pattern = patterned_gemm(problem_, seed_, false);
    forward_once(pattern.a, pattern.b);
    compare_output_with(generate(pattern.answer, view).bytes(), pattern.tolerance);
    forward_once(random_.a, random_.b);
    expected_ = output_;
    std::vector<double> values;
    values.reserve(random_.sample.size());
    for (const Expectation& element : random_.sample) {
      values.push_back(ArrayView{Number::f32, output_}[view.index(0, element.row, element.column)]);
    }
    require_right(check_sample(random_, view, Number::f32, values));
  }

  /// The layer poisons its own output each time, so a decoy is just a warm-up.
  void enqueue(Turn /*turn*/) override { output_ = layer_.forward(inputs_.bytes()); }

  void poison_output() override { std::ranges::fill(output_, poison_byte); }

  void check_output() override {
    compare_output_with(expected_, {.absolute = 2 * random_.tolerance.absolute});
  }

 private:
  void forward_once(const Generator& weights, const Generator& inputs) {
    layer_.set_weights(generate(weights, problem_.view_a()).bytes(), Layout::row_major);
    inputs_ = generate(inputs, problem_.view_b());
    enqueue(Turn::timed);
  }

  void compare_output_with(std::span<const std::byte> bytes, const Tolerance& tolerance) const {
    const ArrayView output{Number::f32, output_};
    const ArrayView expected{Number::f32, bytes};
    if (const auto mismatch = find_mismatch(problem_.view_c(), output, expected, tolerance)) {
      const std::int64_t index = mismatch->index;
      throw BadSample(describe_wrong_element(problem_.view_c(), Number::f32, index, output[index],
                                             expected[index], tolerance));
    }
  }

  GemmProblem problem_;
  std::uint64_t seed_;
  RandomGemm random_;
  LinearLayer layer_;
  HostArray inputs_{Number::f32, 0};
  std::vector<std::byte> output_;
  std::vector<std::byte> expected_;
};

}  // namespace

std::unique_ptr<Workload> make_allocation(const GemmContext& engine, std::size_t bytes) {
  return std::make_unique<Allocating>(engine, bytes);
}

std::unique_ptr<Workload> make_transfer(const GemmContext& engine, Direction direction,
                                        HostMemory memory, std::size_t bytes, std::uint64_t seed) {
  return std::make_unique<Transfer>(engine, direction, memory, bytes, seed);
}

std::unique_ptr<Workload> make_awaited_gemm(const GemmContext& engine, Operands& operands,
                                            const GemmProblem& problem, std::uint64_t seed) {
  return std::make_unique<AwaitedGemm>(engine, operands, problem, seed);
}

std::unique_ptr<Workload> make_linear_layer(const GemmContext& engine, Shape shape,
                                            std::uint64_t seed) {
  return std::make_unique<ForwardPass>(
      engine, with_storage({.transpose_a = Transpose::yes, .shape = shape}), seed);
}

}  // namespace gpuvet::bench
