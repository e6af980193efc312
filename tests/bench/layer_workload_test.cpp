#include "bench/layer/layer_workload.h"

#include <cmath>
#include <cstring>
#include <set>

#include "bench/harness/sampler.h"
#include "bench/layer/layer_sweep.h"
#include "loaders/eigen/target.h"
#include "model/problem_id.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

enum class LayerFault {
  none,
  slightly_wrong,     // By its smallest product, which the bound for real values allows.
  wrong_on_reals,     // In the second call only.
  idle_when_timed,    // After the two untimed calls, only a warm-up call does anything.
  idle_in_one_call,   // The call that writes output 1.
  wrong_in_one_call,  // The same call.
  overruns_later,
};

/// Multiplies f32 weights on the host.
class FakeLayer final : public Layer {
 public:
  FakeLayer(const GemmProblem& problem, LayerCopies copies, LayerFault fault)
      : shape_(problem.shape), copies_(copies), fault_(fault), outputs_(copies.outputs) {}

  void upload_activations(std::span<const float> /*activations*/) override { FAIL(); }
  void upload(const LayerInputs& inputs) override {
    std::vector<float> weights(inputs.weights.size() / sizeof(float));
    std::memcpy(weights.data(), inputs.weights.data(), inputs.weights.size());
    answer_.clear();
    smallest_product_ = INFINITY;
    for (std::int64_t i = 0; i < shape_.m * shape_.n; ++i) {
      double sum = 0;
      for (std::int64_t l = 0; l < shape_.k; ++l) {
        const double product = static_cast<double>(weights[i % shape_.m * shape_.k + l]) *
                               inputs.activations[i / shape_.m * shape_.k + l];
        sum += product;
        if (i == 5 && product != 0) {
          smallest_product_ = std::min(smallest_product_, static_cast<float>(std::abs(product)));
        }
      }
      answer_.push_back(static_cast<float>(sum));
    }
  }

  void enqueue(std::int64_t call) override {
    EXPECT_LT(call, std::max(copies_.weights, copies_.outputs));
    weights_used.push_back(call % copies_.weights);
    const bool is_later = weights_used.size() > 2;
    if ((fault_ == LayerFault::idle_when_timed && is_later && call != copies_.outputs - 1) ||
        (fault_ == LayerFault::idle_in_one_call && call == 1)) {
      return;
    }
    std::vector<float>& output = outputs_[call % copies_.outputs] = answer_;
    if (fault_ == LayerFault::slightly_wrong) {
      output[5] += smallest_product_;
    } else if ((fault_ == LayerFault::wrong_on_reals && weights_used.size() == 2) ||
               (fault_ == LayerFault::wrong_in_one_call && call == 1)) {
      output[5] += 1000;
    }
    has_overrun_ |= fault_ == LayerFault::overruns_later && is_later;
  }

  void poison_outputs() override {
    std::ranges::fill(outputs_, std::vector<float>(shape_.m * shape_.n, NAN));
  }
  std::vector<float> download(std::int64_t output) override {
    downloaded.insert(output);
    return outputs_.at(output);
  }
  bool has_intact_guards() override { return !has_overrun_; }
  std::string weights_buffer() const override { return "FAKE_REPACK"; }

  std::vector<std::int64_t> weights_used;
  std::set<std::int64_t> downloaded;

 private:
  Shape shape_;
  LayerCopies copies_;
  LayerFault fault_;
  std::vector<float> answer_;
  float smallest_product_ = 0;
  std::vector<std::vector<float>> outputs_;
  bool has_overrun_ = false;
};

class LayerTiming : public testing::Test {
 protected:
  bench::Sampler& start(LayerFault fault, LayerCopies copies = {1, 5}) {
    auto layer = std::make_unique<FakeLayer>(problem_, copies, fault);
    layer_ = layer.get();
    return sampler_.emplace(
        std::make_unique<bench::LayerWorkload>(context_.site(), std::move(layer), problem_, copies,
                                               1),
        bench::TimingConfig{
            .timer = bench::Timer::synchronized, .method = bench::burst, .is_on_host = true},
        check_time_);
  }

  std::string error_with(LayerFault fault) {
    try {
      start(fault).sample();
      return "";
    } catch (const bench::WrongOutput& error) {
      return error.what();
    }
  }

  const GemmProblem problem_ = parse_problem("f32w_col_TN_8x2x32");
  const Target target_ = eigen_target();
  const std::unique_ptr<Backend> backend_ = target_.load({});
  const DeviceContext context_{*backend_, 0};
  Seconds check_time_{};
  std::optional<bench::Sampler> sampler_;
  FakeLayer* layer_ = nullptr;
};

TEST_F(LayerTiming, CountsOnlyTheCallsWhoseOutputItRead) {
  bench::Sampler& sampler = start(LayerFault::none);
  layer_->downloaded.clear();
  const Sample sample = sampler.sample();
  EXPECT_EQ(sampler.checked_calls(), std::min<std::int64_t>(sample.calls, 4));
  EXPECT_EQ(sampler.checked_calls(), std::ssize(layer_->downloaded));
  EXPECT_FALSE(layer_->downloaded.contains(4));  // The warm-up call's.
  EXPECT_TRUE(sample.flags.empty());
  EXPECT_LT(sample.telemetry.at("worst_error"), 1e-6);
  EXPECT_EQ(sampler.algorithm()->name, "FAKE_REPACK");
}

TEST_F(LayerTiming, AWrongUntimedCallGivesNoTime) {
  EXPECT_TRUE(contains(error_with(LayerFault::slightly_wrong), "untimed call on exact values"));
  EXPECT_TRUE(contains(error_with(LayerFault::wrong_on_reals), "untimed call on the timed values"));
}

TEST_F(LayerTiming, AWrongTimedCallGivesNoTime) {
  for (const LayerFault fault :
       {LayerFault::idle_when_timed, LayerFault::idle_in_one_call, LayerFault::wrong_in_one_call}) {
    EXPECT_TRUE(contains(error_with(fault), "in a timed call")) << static_cast<int>(fault);
  }
  EXPECT_TRUE(contains(error_with(LayerFault::overruns_later), "overwritten\nin a timed call"));
}

TEST_F(LayerTiming, TheRotationOfWeightsCarriesOnBetweenSamples) {
  const LayerCopies copies{6, 3};
  auto layer = std::make_unique<FakeLayer>(problem_, copies, LayerFault::none);
  const FakeLayer& fake = *layer;
  bench::LayerWorkload workload(context_.site(), std::move(layer), problem_, copies, 1);
  workload.verify();
  for (int sample = 0; sample < 5; ++sample) {
    workload.poison_output();
    workload.enqueue(bench::CallKind::warm_up);
    workload.enqueue(bench::CallKind::timed);
    workload.check_output();
  }
  EXPECT_EQ(fake.weights_used, (std::vector<std::int64_t>{0, 0, 2, 0, 2, 1, 2, 3, 2, 4, 2, 0}));
}

TEST_F(LayerTiming, TheCacheModeSaysWhatTheRotationAchieves) {
  const auto mode_of = [&](const char* id, DeviceKind kind, CacheMode asked = {}) {
    const DeviceInfo device{.kind = kind, .memory_bytes = std::uint64_t{24} << 30};
    return bench::layer_benchmark(context_, device, asked, parse_problem(id))
        .description.cache_mode;
  };
  EXPECT_EQ(mode_of("q4_0_col_TN_4096x1x4096", DeviceKind::gpu), "cold");
  EXPECT_EQ(mode_of("q4_0_col_TN_4096x1x4096", DeviceKind::cpu), "warm");
  EXPECT_EQ(mode_of("q4_0_col_TN_4096x1x4096", DeviceKind::cpu, CacheMode::cold), "cold");
  EXPECT_EQ(mode_of("q4_0_col_TN_64x1x64", DeviceKind::gpu), "warm");
}

TEST(LayerRotation, ColdWeightsOverflowTheCacheAndFitInMemory) {
  constexpr double memory = 24.0 * (1 << 30);
  for (const char* id :
       {"q4_0_col_TN_4096x1x4096", "q4_0_col_TN_4096x512x4096", "q8_0_col_TN_4096x4096x4096",
        "f32w_col_TN_131072x1x4096", "mxfp4_col_TN_2880x1x2880_experts32_used4"}) {
    const GemmProblem layer = parse_problem(id);
    const LayerCopies copies = bench::cold_copies(layer, std::uint64_t{24} << 30).value();
    const auto weights = static_cast<double>(copies.weights);
    const std::int64_t stored = weight_format_of(layer.dtype).bytes_of(layer.view_a().extent());
    EXPECT_GE(weights * bench::weight_bytes_read(layer), 480 << 20) << id;
    EXPECT_LE(weights * static_cast<double>(stored), memory / 4) << id;
    EXPECT_GE(copies.outputs, 2) << id;
    EXPECT_TRUE(copies.outputs % copies.weights == 0 || copies.weights % copies.outputs == 0) << id;
  }
}

TEST(LayerBytes, CountBlocksAndOnlyTheChosenExperts) {
  EXPECT_EQ(bench::layer_bytes_moved(parse_problem("q4_k_col_TN_8x2x512")),
            8 * 2 * 144 + 4 * 512 * 2 + 4 * 8 * 2);
  for (const char* id : {"q8_0_col_TN_8x1x32_experts32_used4", "q8_0_col_TN_8x5x32_experts32_used4",
                         "q8_0_col_TN_8x9x32_experts32_used4"}) {
    const GemmProblem layer = parse_problem(id);
    const LayerTestData data(layer, LayerValues::reals, 7);
    const std::set chosen(data.inputs().expert_ids.begin(), data.inputs().expert_ids.end());
    EXPECT_EQ(bench::weight_bytes_read(layer), chosen.size() * 8 * 34) << id;
  }
}

}  // namespace
}  // namespace gpuvet::test
