// Each form of a layer, with f32 weights, against a plain loop.

#include "loaders/ggml/layer.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "core/os/environment.h"
#include "loaders/ggml/device.h"
#include "model/problem_id.h"
#include "tests/ggml/real_ggml.h"

namespace gpuvet::test {
namespace {

/// Small integers, so that even f16 arithmetic is exact. The padding is NaN.
std::vector<float> small_integers(const MatrixView& view, std::mt19937& random) {
  std::vector<float> values(view.extent(), NAN);
  view.for_each_run([&](const MatrixView::Run& run) {
    std::generate_n(values.begin() + run.first, run.length,
                    [&] { return static_cast<float>(random() % 7) - 3; });
  });
  return values;
}

struct PlainLayer {
  LayerInputs inputs;
  std::vector<float> output;
};

PlainLayer multiply_plainly(const GemmProblem& problem, std::int64_t seed = 1) {
  std::mt19937 random(seed);
  const LayerOptions& options = problem.layer;
  const MatrixView a = problem.view_a();
  const MatrixView b = problem.view_b();
  const MatrixView d = problem.view_d();
  const std::vector<float> weights = small_integers(a, random);
  const std::span bytes = std::as_bytes(std::span(weights));
  LayerInputs inputs{{bytes.begin(), bytes.end()}, small_integers(b, random), {}};
  for (std::int64_t column = 0; options.experts > 0 && column < d.columns; ++column) {
    const std::int64_t token = column / options.experts_used;
    inputs.expert_ids.push_back(static_cast<std::int32_t>((column + token) % options.experts));
  }

  std::vector<float> output(d.extent());
  d.for_each_run([&](const MatrixView::Run& run) {
    const std::int64_t matrix =
        options.experts > 0 ? inputs.expert_ids[run.column] : run.batch_index / options.broadcast;
    const std::int64_t column = run.column / (d.columns / b.columns);
    for (std::int64_t row = 0; row < run.length; ++row) {
      for (std::int64_t i = 0; i < problem.shape.k; ++i) {
        output[run.first + row] += weights[a.index(matrix, run.row + row, i)] *
                                   inputs.activations[b.index(run.batch_index, i, column)];
      }
    }
  });
  return {std::move(inputs), std::move(output)};
}

/// The first device of a backend, in this process.
class GgmlLayer : public testing::Test {
 protected:
  void SetUp() override {
    if (real_stacks.empty()) {
      GTEST_SKIP() << "run ci/real-stacks";
    }
  }

  void open(int build = 9222, const std::string& backend = "cpu",
            const std::string& prefix = "cpu") {
    const SharedLibrary library(llama_cpp(build) / "lib" / ("libggml-" + backend + ".so"));
    api_ = bind<ggml::GgmlApi>(library);
    ASSERT_EQ(absent_symbols(api_, Need::required), std::vector<std::string>{});
    const std::string name = "ggml_backend_" + prefix + "_reg";
    const Function<void*()> registry{{name.c_str(), Need::required, library.symbol(name.c_str())}};
    device_ = ggml::open_device(api_, api_.reg_dev_get(registry(), 0));
    stream_ = device_->create_stream();
  }

  std::unique_ptr<Layer> create(const GemmProblem& problem, const LayerCopies& copies = {}) {
    return ggml::create_layer({0, *device_, *stream_}, problem, copies);
  }

  void expect_right(const GemmProblem& problem) {
    SCOPED_TRACE(problem_id(problem));
    const PlainLayer plain = multiply_plainly(problem);
    const auto layer = create(problem);
    layer->upload(plain.inputs);
    layer->enqueue(0);
    EXPECT_EQ(layer->download(0), plain.output);
    EXPECT_TRUE(layer->has_intact_guards());
  }

  void expect_every_form_right() {
    for (const char* form : {
             "TN_33x1x64",
             "TN_33x19x65",
             "TN_1x1x1",
             "TN_33x19x64_plain_f32acc",
             "TN_33x19x64_lda72_ldb80",
             "TN_33x2x64_lda67_ldb65",
             "NN_33x19x64",
             "TT_33x19x64",
             "NT_33x19x64_lda35_ldb21",
             "TN_33x19x64_batch6",
             "TN_33x19x64_batch6_broadcast3",
             "TN_33x19x64_batch12_broadcast2_sequences2",
             "TN_33x19x64_batch6_broadcast2_sequences3",
             "TN_33x19x64_batch4_broadcast2_lda128_ldb256_stridea64_strideb64",
             "TN_33x1x64_batch4_lda68_ldb68_stridea2400_strideb72",
             "NT_33x19x64_batch4_sequences2",
             "TN_33x1x64_experts5_used2",
             "TN_33x19x64_experts5_used2",
             "TN_33x19x64_experts5_used3_expertinputs",
             "TN_33x19x64_experts5_used2_lda72_ldb80",
             "NT_33x19x64_experts5_used2_expertinputs",
         }) {
      expect_right(parse_problem(std::string("f32w_col_") + form));
    }
    GemmProblem shifted = parse_problem("f32w_col_TN_33x2x64");
    shifted.a.offset = 3;
    shifted.b.offset = 5;
    expect_right(shifted);
  }

  std::optional<SkipReason> refusal_of(const char* id, const LayerCopies& copies = {}) {
    try {
      create(parse_problem(id), copies);
    } catch (const Unsupported& refusal) {
      return refusal.reason();
    }
    return std::nullopt;
  }

  ggml::GgmlApi api_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Stream> stream_;
};

TEST_F(GgmlLayer, ComputesEveryFormOnTheCpu) {
  open();
  expect_every_form_right();
  expect_right(parse_problem("f32w_col_TN_33x19x64_batch4_stridea0_strideb1300"));
}

// This release's libraries have sonames of their own, so it can share a process with the other.
TEST_F(GgmlLayer, ComputesEveryFormOnTheOldestRelease) {
  open(5649);
  expect_every_form_right();
  EXPECT_EQ(refusal_of("mxfp4_col_TN_32x1x32"), SkipReason::not_applicable);
  EXPECT_EQ(refusal_of("q6_k_col_TN_32x1x256"), std::nullopt);
}

TEST_F(GgmlLayer, ComputesEveryFormOnVulkan) {
  // With cooperative matrices, ggml on lavapipe gets some odd sizes wrong.
  const Environment settings{{"VK_DRIVER_FILES", lavapipe().string()},
                             {"GGML_VK_VISIBLE_DEVICES", "0"},
                             {"GGML_VK_DISABLE_COOPMAT", "1"},
                             {"GGML_VK_DISABLE_COOPMAT2", "1"}};
  for (const auto& [name, value] : settings) {
    set_variable(name, value);
  }
  open(9222, "vulkan", "vk");
  for (const auto& [name, value] : settings) {
    set_variable(name, "");
  }
  expect_every_form_right();
  expect_right(parse_problem("f32w_col_TN_33x32x64_pinned"));
  expect_right(parse_problem("f32w_col_TN_33x32x64_lda72_pinned"));
  EXPECT_EQ(create(parse_problem("f32w_col_TN_33x32x64_pinned"))->weights_buffer(), "Vulkan_Host");
  EXPECT_EQ(refusal_of("f32w_col_TN_33x1x64_pinned"), SkipReason::not_applicable);
  EXPECT_EQ(refusal_of("q4_0_col_TN_33x1x64_lda96"), SkipReason::declined);
}

TEST_F(GgmlLayer, RotatesThroughCopiesAndOutputs) {
  open();
  const GemmProblem problem = parse_problem("f32w_col_TN_9x3x16");
  const auto layer = create(problem, {.weights = 5, .outputs = 3});
  const auto is_poisoned = [&](std::int64_t output) {
    return std::ranges::all_of(layer->download(output), [](float x) { return std::isnan(x); });
  };
  for (std::int64_t call = 0; call < 5; ++call) {
    const PlainLayer plain = multiply_plainly(problem, call);
    layer->upload(plain.inputs);
    layer->poison_outputs();
    layer->enqueue(call);
    EXPECT_EQ(layer->download(call % 3), plain.output);
    EXPECT_TRUE(is_poisoned((call + 1) % 3));
    EXPECT_TRUE(is_poisoned((call + 2) % 3));
  }
}

TEST_F(GgmlLayer, NoticesAWriteOfOneElementNextToTheOutput) {
  open();
  static ggml::GgmlApi real;
  static float* output = nullptr;
  real = api_;
  // The output is the last tensor to be placed.
  api_.tensor_alloc.address = reinterpret_cast<void*>(+[](void* buffer, void* tensor, void* at) {
    output = static_cast<float*>(at);
    return real.tensor_alloc(buffer, tensor, at);
  });
  for (const int index : {-1, 0, 26, 27}) {
    const auto layer = create(parse_problem("f32w_col_TN_9x3x16"));
    output[index] = 0;
    EXPECT_EQ(layer->has_intact_guards(), index >= 0 && index < 27) << index;
  }
}

TEST_F(GgmlLayer, RefusesWhatTheBackendLacksOrWouldAbortOn) {
  open();
  EXPECT_EQ(refusal_of("mxfp4_col_TN_32x1x32"), std::nullopt);
  EXPECT_EQ(refusal_of("f32w_col_TN_32x32x32_pinned"), SkipReason::not_applicable);
  EXPECT_EQ(refusal_of("f32w_col_TN_32x32x32_split"), SkipReason::not_applicable);
  EXPECT_EQ(refusal_of("f32w_col_TN_32x1x32_experts4_f32acc"), SkipReason::not_applicable);
  EXPECT_EQ(refusal_of("f32w_col_TN_1000000000x1x1000000000"), SkipReason::out_of_memory);
  EXPECT_EQ(refusal_of("f32w_col_TN_4096x1x4096", {.weights = 1 << 24}), SkipReason::out_of_memory);
}

// No backend that runs without a GPU can split weights, so ordinary memory stands in.
TEST_F(GgmlLayer, SplitsOnlyOneTightMatrix) {
  open();
  static void* ordinary = nullptr;
  static int requests = 0;
  ordinary = api_.cpu_buffer_type();
  api_.reg_get_proc_address.address = reinterpret_cast<void*>(+[](void*, const char* name) {
    ggml::GetSplitBufferType* const get = [](int /*main_device*/, const float* /*shares*/) {
      ++requests;
      return ordinary;
    };
    const bool is_split = std::string_view(name) == "ggml_backend_split_buffer_type";
    return is_split ? reinterpret_cast<void*>(get) : nullptr;
  });
  expect_right(parse_problem("f32w_col_TN_129x19x64_split"));
  EXPECT_EQ(refusal_of("f32w_col_TN_127x19x64_split"), SkipReason::not_applicable);
  for (const char* id :
       {"f32w_col_TN_129x19x64_lda72_split", "f32w_col_NN_129x19x64_split",
        "f32w_col_TN_129x19x64_batch2_broadcast2_split", "f32w_col_TN_129x19x64_experts2_split"}) {
    EXPECT_EQ(refusal_of(id), SkipReason::not_applicable) << id;
  }
  EXPECT_EQ(std::exchange(requests, 0), 1);
}

TEST_F(GgmlLayer, AsksTheBackendBeforeItRunsAnything) {
  open(9222, "blas", "blas");
  EXPECT_EQ(refusal_of("f32w_col_TN_64x1x64"), SkipReason::declined);
  EXPECT_EQ(refusal_of("f32w_col_NN_64x64x64"), SkipReason::declined);  // It has no ggml_cont().
  expect_right(parse_problem("f32w_col_TN_64x33x64"));
}

TEST_F(GgmlLayer, RejectsInputsThatDoNotFitTheProblem) {
  open();
  const GemmProblem problem = parse_problem("f32w_col_TN_9x3x16_experts4_used2");
  LayerInputs inputs = multiply_plainly(problem).inputs;
  inputs.expert_ids.back() = 4;
  EXPECT_THROW(create(problem)->upload(inputs), std::invalid_argument);
  inputs.expert_ids.back() = 3;
  inputs.weights.pop_back();
  EXPECT_THROW(create(problem)->upload(inputs), std::invalid_argument);
}

TEST_F(GgmlLayer, CopiesIntoALargerBuffer) {
  open();
  Buffer small = device_->allocate(3);
  Buffer large = device_->allocate(5);
  stream_->fill(small, std::byte{1});
  stream_->fill(large, std::byte{2});
  stream_->copy(small, large);
  std::array<char, 4> got{};
  stream_->download(large, std::as_writable_bytes(std::span(got)), 1);
  EXPECT_EQ(got, (std::array<char, 4>{1, 1, 2, 2}));
  EXPECT_THROW(device_->allocate(std::size_t{1} << 60), Unsupported);
}

}  // namespace
}  // namespace gpuvet::test
