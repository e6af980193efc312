// The layer suite's own logic, on a fake Layer. tests/ggml/planted_test.cpp runs it on real ggml.

#include <cmath>

#include "conformance/layer/test_case/ggml_call.h"
#include "conformance/layer/test_case/layer_tester.h"
#include "conformance/layer/test_case/layer_topics.h"
#include "conformance/layer/test_case/required_layers.h"
#include "conformance/layer/test_case/shrink_layer.h"
#include "model/problem_id.h"
#include "model/waivers/waivers.h"
#include "reference/layer/block_layout.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using conformance::Failure;
using conformance::LayerTestCase;

enum class LayerFault { none, last_weight, overrun, stale_weights, stale_activations, error };

/// Multiplies one matrix, with no batch or experts.
class FakeLayer : public Layer {
 public:
  FakeLayer(GemmProblem problem, LayerFault fault) : problem_(std::move(problem)), fault_(fault) {}

  void upload(const LayerInputs& inputs) override {
    if (fault_ != LayerFault::stale_weights || weights_.empty()) {
      weights_ = decode_weights(problem_.dtype, inputs.weights);
      weights_.back() += fault_ == LayerFault::last_weight ? 1 : 0;
    }
    activations_ = inputs.activations;
  }
  void upload_activations(std::span<const float> activations) override {
    if (fault_ != LayerFault::stale_activations) {
      activations_.assign(activations.begin(), activations.end());
    }
  }
  void enqueue(std::int64_t /*call*/) override {
    if (fault_ == LayerFault::error) {
      throw VendorError(-1, "the graph failed");
    }
    const auto [m, n, k] = problem_.shape;
    for (std::int64_t i = 0; i < m * n; ++i) {
      double sum = 0;
      for (std::int64_t j = 0; j < k; ++j) {
        sum += double{weights_[i % m * k + j]} * activations_[i / m * k + j];
      }
      output_[i] = static_cast<float>(sum);
    }
  }
  void poison_outputs() override { output_.assign(problem_.view_d().extent(), NAN); }
  std::vector<float> download(std::int64_t /*output*/) override { return output_; }
  bool has_intact_guards() override { return fault_ != LayerFault::overrun; }
  std::string weights_buffer() const override { return "Fake0"; }

 private:
  GemmProblem problem_;
  LayerFault fault_;
  std::vector<float> weights_;
  std::vector<float> activations_;
  std::vector<float> output_;
};

conformance::LayerTester tester_with(LayerFault fault) {
  return {[=](const GemmProblem& problem) { return std::make_unique<FakeLayer>(problem, fault); },
          1};
}

LayerTestCase layer_case(const std::string& id) {
  return conformance::parse_layer_case_id("custom." + id).value();
}

TEST(LayerTester, PassesARightLayerAndReportsItsPrecision) {
  conformance::LayerTester tester = tester_with(LayerFault::none);
  EXPECT_FALSE(tester.run(layer_case("exact_repeated/q4_k_col_TN_4x1x256")));
  EXPECT_EQ(tester.describe_precision(), "");
  EXPECT_FALSE(tester.run(layer_case("reals/q4_k_col_TN_4x3x256")));
  EXPECT_EQ(tester.describe_precision(), "24.0 bits at n = 3");
}

TEST(LayerTester, FindsOneWrongWeightAndSpeaksGgmlsTerms) {
  const std::optional<Failure> failure =
      tester_with(LayerFault::last_weight).run(layer_case("exact/q4_k_col_TN_4x1x512"));
  ASSERT_TRUE(failure);
  EXPECT_STREQ(failure->finding, finding_class::wrong_result);
  EXPECT_EQ(failure->weights_buffer, "Fake0");
  EXPECT_TRUE(contains(failure->message, "MUL_MAT(type_a=q4_K,type_b=f32,m=4,n=1,k=512,"));
  EXPECT_TRUE(contains(failure->message, "normalised mean squared error "));
}

TEST(LayerTester, ClassifiesOverrunsAndErrors) {
  const LayerTestCase test = layer_case("exact/f16w_col_TN_4x1x32");
  EXPECT_STREQ(tester_with(LayerFault::overrun).run(test).value().finding, finding_class::memory);
  EXPECT_STREQ(tester_with(LayerFault::error).run(test).value().finding, finding_class::contract);
}

TEST(LayerTester, OnlyRepeatedCallsShowStaleInputs) {
  for (const LayerFault fault : {LayerFault::stale_weights, LayerFault::stale_activations}) {
    conformance::LayerTester tester = tester_with(fault);
    EXPECT_FALSE(tester.run(layer_case("exact/q8_0_col_TN_4x2x64")));
    EXPECT_TRUE(tester.run(layer_case("exact_repeated/q8_0_col_TN_4x2x64")));
  }
}

/// The shrunk case's id, and its conditions.
std::string shrunk_layer(const std::string& id, bool (*is_faulty)(const GemmProblem&)) {
  const conformance::LayerPredicate fails = [&](const LayerTestCase& test) {
    return is_faulty(test.problem);
  };
  const LayerTestCase small = shrink(layer_case(id), fails);
  return id_of(small) + ": " + describe_conditions(small, "Fake0", fails);
}

TEST(LayerShrinking, RemovesAllThatDoesNotMatter) {
  EXPECT_EQ(shrunk_layer(
                "reals_repeated/q6_k_col_TT_64x33x512_batch8_broadcast2_sequences2_lda768_pinned",
                [](const GemmProblem&) { return true; }),
            "custom.exact/f32w_col_TN_1x1x1: weights in Fake0");
}

TEST(LayerShrinking, FindsTheBatchSizeAtWhichAFaultStarts) {
  EXPECT_EQ(
      shrunk_layer("exact/q5_k_col_TN_64x129x512_experts8_used4",
                   [](const GemmProblem& p) {
                     return p.dtype == DType::q5_k && p.shape.n >= 43 && p.layer.experts > 2;
                   }),
      "custom.exact/q5_k_col_TN_1x43x256_experts3: q5_k, n from 43, experts, weights in Fake0");
  EXPECT_EQ(shrunk_layer("exact/q5_k_col_TN_64x7x512",
                         [](const GemmProblem& p) {
                           return p.dtype != DType::f32_weights && p.shape.n == 7;
                         }),
            "custom.exact/q4_0_col_TN_1x7x32: q4_0, n = 7, weights in Fake0");
}

TEST(LayerShrinking, KeepsThePaddingThatAFaultNeeds) {
  EXPECT_EQ(shrunk_layer("exact/f32w_col_TN_64x5x512_lda768",
                         [](const GemmProblem& p) { return p.a.ld > p.shape.k && p.shape.n < 9; }),
            "custom.exact/f32w_col_TN_1x1x1_lda257: n from 1 but not 65, a strided view, "
            "weights in Fake0");
}

TEST(LayerRefusals, OnlyTheCpuBackendMustTakeAnOrdinaryLayer) {
  const conformance::LayerFactory accepts = [](const GemmProblem&) { return nullptr; };
  const Unsupported declined(SkipReason::declined, "no");
  const GemmProblem plain = parse_problem("q4_0_col_TN_8x1x32");
  EXPECT_TRUE(conformance::why_layer_is_required(plain, declined, true, accepts));
  EXPECT_FALSE(conformance::why_layer_is_required(plain, declined, false, accepts));
  EXPECT_FALSE(conformance::why_layer_is_required(plain, NotApplicable("no"), true, accepts));
  EXPECT_FALSE(conformance::why_layer_is_required(parse_problem("q4_0_col_TN_8x1x32_lda64"),
                                                  declined, true, accepts));
  const conformance::LayerFactory declines = [](const GemmProblem&) -> std::unique_ptr<Layer> {
    throw Unsupported(SkipReason::declined, "no");
  };
  EXPECT_TRUE(conformance::why_layer_is_required(plain, declined, false, declines));
}

TEST(LayerTopics, EachLayerIsValidAndItsIdReplaysIt) {
  for (const conformance::LayerTopic& topic : conformance::layer_topics(Tier::full)) {
    for (const WeightFormat& format : weight_formats) {
      for (const LayerTestCase& test : topic.tests(format.dtype)) {
        const GemmProblem replayed = conformance::parse_layer_case_id(id_of(test)).value().problem;
        EXPECT_EQ(replayed.view_a().extent(), test.problem.view_a().extent()) << id_of(test);
        EXPECT_EQ(replayed.view_b().extent(), test.problem.view_b().extent()) << id_of(test);
        EXPECT_EQ(replayed.layer, test.problem.layer) << id_of(test);
      }
    }
  }
  EXPECT_TRUE(contains(usage_error_of([] { layer_case("probe/q4_0_col_TN_8x1x32"); }), "reals"));
}

TEST(GgmlCall, HasTheFormOfGgmlsOwnTest) {
  const auto call = [](const char* id) {
    return conformance::describe_ggml_call(parse_problem(id));
  };
  EXPECT_EQ(call("mxfp4_col_TN_8x9x64_experts4_used2"),
            "MUL_MAT_ID(type_a=mxfp4,type_b=f32,n_mats=4,n_used=2,b=1,m=8,n=9,k=64)");
  EXPECT_EQ(call("f16w_col_TN_8x9x64_batch12_broadcast2_sequences2_lda96_ldb96"),
            "MUL_MAT(type_a=f16,type_b=f32,m=8,n=9,k=64,bs=[3,2],nr=[2,1],per=[0,1,2,3],k_v=96)");
  EXPECT_TRUE(contains(call("f16w_col_TN_8x9x64_batch2_lda128_ldb128_stridea64_strideb64"),
                       "per=[0,2,1,3],k_v=0)"));
  EXPECT_TRUE(contains(call("f32w_col_NN_8x9x64_f32acc"),
                       "; a is transposed, and has a row stride of 8 elements; b has a row stride "
                       "of 64 elements; GGML_PREC_F32"));
}

TEST(LayerWaivers, MatchExpertsAndADriversVersion) {
  const std::string start = R"({"format_version": 1, "waivers": [{"target": "ggml-vulkan",
      "cases": "*", "reason": "r", "driver_to_version": "26.1")";
  const std::vector<Waiver> waivers =
      parse_waivers(start + R"(, "driver": "llvm*", "limits": {"experts": {"min": 1}}}]})");
  const auto active = [&](const char* driver, const char* version) {
    return waivers_for(waivers, "ggml-vulkan",
                       {.stack = {.libraries = {{"ggml", "0.12.0"}, {driver, version}}}}, "");
  };
  EXPECT_EQ(active("llvmpipe", "26.1.6").size(), 1);
  EXPECT_TRUE(active("llvmpipe", "26.2.3").empty());
  EXPECT_TRUE(active("radv", "26.1.6").empty());
  // ggml's own low version must not keep a wide pattern alive.
  EXPECT_TRUE(waivers_for(parse_waivers(start + R"(, "driver": "*"}]})"), "ggml-vulkan",
                          {.stack = {.libraries = {{"ggml", "0.12.0"}, {"llvmpipe", "26.2.3"}}}},
                          "")
                  .empty());
  EXPECT_TRUE(find_waiver(waivers, "a", "crash", parse_problem("q4_0_col_TN_8x1x32_experts2")));
  EXPECT_FALSE(find_waiver(waivers, "a", "crash", parse_problem("q4_0_col_TN_8x1x32")));
  EXPECT_TRUE(contains(usage_error_of([&] { parse_waivers(start + "}]}"); }), ".driver"));
}

using LayerSelection = ProgramTest;

TEST_F(LayerSelection, ATargetListsOnlyItsOwnKindOfSuite) {
  const std::string ggml = run("gpuvet-conformance --target ggml-cpu --gtest_list_tests").out;
  EXPECT_TRUE(contains(ggml, "batch_sizes/q4_k"));
  EXPECT_FALSE(contains(ggml, "shapes."));
  const std::string eigen = run("gpuvet-conformance --target eigen --gtest_list_tests").out;
  EXPECT_TRUE(contains(eigen, "shapes."));
  EXPECT_FALSE(contains(eigen, "batch_sizes/q4_k"));
  EXPECT_EQ(run("gpuvet-conformance --target eigen --suite layer").code, 2);
}

TEST_F(LayerSelection, ALayerOnABlasSaysWhatToDo) {
  const Output output = run("gpuvet conform --target eigen --case custom.exact/q4_0_col_TN_8x1x32");
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out + output.err, "give --target ggml"));
}

TEST_F(LayerSelection, CtestRequiresATargetForVulkan) {
  const std::string list = "gpuvet-conformance --list-suites";
  EXPECT_FALSE(contains(run(list).out, "layer "));
  EXPECT_TRUE(contains(run("GPUVET_REQUIRE=vulkan " + list).out, "layer required ggml-vulkan\n"));
  EXPECT_TRUE(
      contains(run("GPUVET_TARGET=ggml@/absent " + list).out, "layer required ggml@/absent"));
}

}  // namespace
}  // namespace gpuvet::test
