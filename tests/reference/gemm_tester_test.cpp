#include "conformance/gemm/test_case/gemm_tester.h"

#include <rapidcheck.h>

#include "conformance/gemm/test_case/shrink.h"
#include "loaders/common/host_device.h"
#include "model/problem_id.h"
#include "reference/error_bound.h"
#include "tests/reference/plain_library.h"
#include "tests/support/programs.h"
#include "worker/operands/gemm_buffers.h"

namespace gpuvet::test {
namespace {

using conformance::GemmTestCase;

class PlainBackend final : public HostBackend {
 public:
  PlainBackend() : HostBackend({}) {}
  std::unique_ptr<Gemm> create_gemm(const DeviceSite& /*site*/) override {
    return std::make_unique<PlainLibrary>();
  }
};

class Tester : public testing::Test {
 protected:
  /// Returns "" for a pass.
  std::string failure_of(const GemmTestCase& test) {
    const std::optional<conformance::Failure> failure = tester_.run(test);
    return failure ? failure->symptom + ": " + failure->message : "";
  }
  std::string failure_with(Bug bug, const std::string& problem) {
    library_.bug = bug;
    return failure_of({parse_problem(problem)});
  }
  GemmTestCase shrunk(Bug bug, const std::string& problem) {
    EXPECT_NE(failure_with(bug, problem), "");
    return conformance::shrink({parse_problem(problem)}, [&](const GemmTestCase& candidate) {
      EXPECT_EQ(conformance::parse_test_case_id(id_of(candidate)).value().problem.shape,
                candidate.problem.shape);
      return !failure_of(candidate).empty();
    });
  }

  PlainBackend backend_;
  std::unique_ptr<Device> device_ = backend_.open_device(0);
  std::unique_ptr<Stream> stream_ = device_->create_stream();
  PlainLibrary library_;
  conformance::GemmTester tester_{*device_, *stream_, library_, 1};
};

/// Draws the members that the groups of a batch may differ in.
GemmProblem any_group(GemmProblem p) {
  const auto size = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(0, most + 1)); };
  const auto scalar = [] {
    return *rc::gen::element(0.0, 1.0, 1.0, -1.0, 0.125, 0.0883883, 1e-5, -3.0, 0.75, 1000.0);
  };
  p.shape = {size(9), size(9), size(70)};
  p.batch = p.batched ? size(3) : 1;
  p.transpose_a = static_cast<Transpose>(size(1));
  p.transpose_b = static_cast<Transpose>(size(1));
  p.alpha = scalar();
  p.beta = scalar();
  p = with_storage(p, size(2));
  for (Storage* input : {&p.a, &p.b}) {  // Apart, the same, overlapping or interleaved.
    const Storage apart = *input;
    *input = *rc::gen::element(apart, Storage{apart.ld, 0}, Storage{apart.ld, 1},
                               Storage{3 * apart.ld, apart.ld});
  }
  return p;
}

GemmProblem any_problem() {
  const auto maybe = [] { return *rc::gen::element(false, true); };
  const auto is_gemm_type = [](const auto& named) { return !is_weight_type(named.first); };
  GemmProblem p{
      .dtype = (*rc::gen::suchThat(rc::gen::elementOf(names_of(DType{})), is_gemm_type)).first,
      .layout = maybe() ? Layout::row_major : Layout::column_major,
      .batched = maybe()};
  RC_PRE(!has_int8_inputs(p.dtype));
  p.d = maybe() ? std::optional(Storage{}) : std::nullopt;
  p.batch_api = p.batched && maybe() ? BatchApi::grouped : BatchApi::strided;
  if (p.batch_api == BatchApi::strided) {
    p.epilogue = {*rc::gen::element(Bias::none, p.batched ? Bias::per_batch : Bias::shared),
                  *rc::gen::element(Activation::none, Activation::relu, Activation::gelu)};
  }
  if (is_fp8(p.dtype)) {
    p.fast_accumulation = maybe();
    p.rowwise_scales = !p.batched && maybe();
    p.scale_a = p.rowwise_scales ? 1 : *rc::gen::element(1.0, 0.5, 0.003);
  }
  const bool broadcasts = p.d && maybe();
  std::vector<GemmProblem> groups(p.batch_api == BatchApi::grouped ? 3 : 1);
  for (GemmProblem& group : groups) {
    group = any_group(p);
    group.c = broadcasts ? Storage{0, 0} : group.c;
  }
  return join_groups(groups);
}

TEST_F(Tester, PassesEveryCorrectLibraryOnAnyProblem) {
  EXPECT_TRUE(rc::check([&] {
    for (int i = 0; i < 4; ++i) {
      using enum conformance::Placement;
      const GemmTestCase test{
          any_problem(),
          *rc::gen::element(Values::small_integers, Values::small_integers, Values::reals,
                            Values::one_product, Values::cancelling, Values::zero_lines),
          *rc::gen::element(aligned, unaligned, at_start, at_end)};
      library_.rounds_often = *rc::gen::element(false, true);
      library_.uses_erf = *rc::gen::element(false, true);
      library_.adds_like_rdna3 = library_.declares_inexact_sums = *rc::gen::element(false, true);
      if (incompatibility(test).empty() && is_conclusive(test.problem, test.values)) {
        RC_LOG() << id_of(test) << '\n';
        RC_ASSERT(failure_of(test) == "");
      }
    }
  }));
}

class Rdna3 : public Tester {
 protected:
  Rdna3() { library_.adds_like_rdna3 = library_.declares_inexact_sums = true; }

  /// Whether the check on the host passes, and whether the patterned one does.
  std::pair<bool, bool> passes(const std::string& id) {
    const GemmProblem problem = parse_problem(id);
    const DeviceSite site{0, *device_, *stream_};
    const std::unique_ptr<Operands> operands = host_operands(site);
    return {failure_of({problem}).empty(),
            !GemmBuffers(site, *operands, library_, problem).check_patterned(1)};
  }
};

TEST_F(Rdna3, TheModelMissesOnlyWhenSignsDiffer) {
  EXPECT_EQ(rdna3_dot2(1, {3, 8}, {8, 4}), 57);
  EXPECT_EQ(rdna3_dot2(-1, {3, 8}, {8, 4}), 55 + 0x1p-18F);
}

TEST_F(Rdna3, ItsSumsPassOnlyWhereTheDeviceIsKnownToHaveThem) {
  for (const std::string type : {"f16", "bf16", "f16f32", "bf16f32"}) {
    for (const char* shape :
         {"_col_NN_15x15x2", "_col_TN_31x29x24", "_col_NT_31x29x8_alphaneg3_beta1_bias"}) {
      library_.declares_inexact_sums = true;
      EXPECT_EQ(passes(type + shape), std::pair(true, true)) << type << shape;
      library_.declares_inexact_sums = false;
      EXPECT_EQ(passes(type + shape), std::pair(false, false)) << type << shape;
    }
  }
}

TEST_F(Rdna3, OneMissingProductStillFails) {
  for (const char* id : {"f16_col_NN_9x9x4096", "bf16_col_NN_9x9x512", "bf16f32_col_NN_2x2x200000",
                         "f16acc16_col_NN_9x9x64", "f16_col_NN_9x9x64_alpha0p0883883_beta1"}) {
    library_.bug = Bug::none;
    EXPECT_EQ(passes(id), std::pair(true, true)) << id;
    library_.bug = Bug::drops_one_product;
    EXPECT_EQ(passes(id), std::pair(false, false)) << id;
  }
}

TEST_F(Rdna3, OtherTypesStayExact) {
  for (const DType dtype : {DType::f32, DType::f64, DType::tf32, DType::int8, DType::e4m3}) {
    const GemmProblem problem = with_storage({.dtype = dtype, .shape = {4, 4, 64}});
    EXPECT_EQ(ErrorBound(problem, Values::small_integers, true)(1, 1), 0);
    EXPECT_EQ(patterned_gemm(problem, 1, false, true).tolerance.at(1), 0);
  }
}

TEST_F(Tester, FindsEachKindOfWrongOutput) {
  const std::vector<std::pair<Bug, std::string>> cases{
      {Bug::drops_one_product, "_alpha0p0883883"},
      {Bug::drops_one_product, "_alpha1eneg05_beta1_bias"},
      {Bug::drops_one_product, "_alpha0p125_betaneg1_outofplace"},
      {Bug::ignores_bias, "_bias"},
      {Bug::ignores_bias, "_alpha1000_bias_relu"},
      {Bug::ignores_bias, "_bias_gelu"},
      {Bug::bias_on_other_axis, "_bias"},
      {Bug::reads_past_bias, "_bias_relu"},
      {Bug::first_bias_for_all, "_batch2_batchbias_gelu"},
      {Bug::ignores_c, "_beta1eneg05"},
      {Bug::ignores_c, "_beta1_gelu"},
      {Bug::c_with_storage_of_d, "_ldc0_beta1_outofplace"},
      {Bug::ignores_activation, "_relu"},
      {Bug::relu_for_gelu, "_gelu"},
      {Bug::relu_for_gelu, "_alpha1000_gelu"},
      {Bug::sigmoid_for_gelu, "_gelu"},
      {Bug::bias_after_activation, "_bias_relu"}};
  for (const char* start :
       {"f32_col_NN", "f64_row_NT", "bf16_row_TN", "f16_col_TN", "e4m3_col_TN", "e4m3f16_col_TN"}) {
    for (const auto& [bug, suffix] : cases) {
      const std::string problem = start + ("_12x12x32" + suffix);
      EXPECT_EQ(failure_with(Bug::none, problem), "") << problem;
      EXPECT_TRUE(failure_with(bug, problem).starts_with("wrong values")) << problem;
    }
  }
}

TEST_F(Tester, FindsWrongScales) {
  for (const Bug bug : {Bug::first_scale_for_all, Bug::scale_of_next_row, Bug::drops_one_product}) {
    for (const char* problem : {"e4m3_col_TN_16x9x32_rowwise", "e5m2_row_NT_9x16x32_rowwise",
                                "e4m3f16_col_TN_16x9x32_bias_rowwise_fastaccum"}) {
      EXPECT_NE(failure_with(bug, problem), "") << problem;
    }
  }
  EXPECT_NE(failure_with(Bug::alpha_in_bf16, "f32_col_NN_16x16x128_alpha0p0883883"), "");
  EXPECT_NE(failure_with(Bug::drops_one_product, "f32_col_NN_2x2x4096_alpha0p0883883"), "");
  EXPECT_NE(failure_with(Bug::drops_one_product, "f16acc16_col_NN_2x2x8192_alpha0p125"), "");
}

TEST_F(Tester, NamesTheOperandAndTheGroup) {
  EXPECT_EQ(failure_with(Bug::writes_c_too, "f32_col_NN_4x4x4_outofplace"),
            "an input is written to: C changed, at offset 0");
  EXPECT_EQ(failure_with(Bug::writes_bias, "f16_col_NN_4x4x4_bias"),
            "an input is written to: the bias changed, at offset 2");
  EXPECT_EQ(failure_with(Bug::writes_scales, "e4m3_col_NN_4x5x4_rowwise"),
            "an input is written to: the scales of B changed, at offset 5");
  EXPECT_EQ(failure_with(Bug::writes_past_output, "f32_col_NN_4x4x4_outofplace"),
            "a write outside D: a write 1 element past the end of D, of the value 1");
  EXPECT_TRUE(failure_with(Bug::drops_one_product,
                           "f32_col_NN_4x4x4_batch1_outofplace_grouped_and_"
                           "f32_col_NT_2x3x4_batch2_outofplace_grouped")
                  .starts_with("wrong values: group 1: D(1, 2) of batch member 1: expected"));
}

TEST_F(Tester, HasGuardPagesForTheLargestNumberOfGroups) {
  const GemmProblem group = parse_problem("f32_col_NN_2x2x2_batch1_outofplace_grouped");
  const GemmTestCase test{join_groups(std::vector(max_groups, group)), Values::small_integers,
                          conformance::Placement::at_end};
  library_.bug = Bug::writes_past_output;
  EXPECT_TRUE(contains(failure_of(test), "group 0: touched the guard page 1 byte past the end of"));
  library_.bug = Bug::none;
  EXPECT_EQ(failure_of(test), "");
}

TEST_F(Tester, RefusesACheckThatCouldNotFail) {
  EXPECT_THROW(failure_with(Bug::none, "f16acc16_col_NN_2x2x20000"), NotApplicable);
}

TEST_F(Tester, ShrinkingKeepsOnlyTheFeaturesThatTheFailureNeeds) {
  const GemmTestCase bias = shrunk(
      Bug::ignores_bias, "e4m3_row_NT_9x7x16_ldc0_alpha0p3_beta1_outofplace_bias_gelu_rowwise");
  EXPECT_EQ(id_of(bias), "custom.exact/f32_col_NN_1x1x1_bias");
  EXPECT_EQ(describe_conditions(bias), "a bias");
  EXPECT_EQ(describe_conditions(shrunk(Bug::c_with_storage_of_d,
                                       "f16_col_NN_9x7x5_batch2_ldc0_beta1_outofplace_relu")),
            "beta other than 0, a broadcast C");
  EXPECT_EQ(id_of(shrunk(Bug::drops_one_product,
                         "f64_col_NN_4x4x4_batch3_lda12_stridea4_grouped_and_"
                         "f64_col_TN_2x3x4_batch2_alpha0p5_grouped")),
            "custom.exact/f32_col_NN_1x1x1");
}

}  // namespace
}  // namespace gpuvet::test
