#include <set>

#include "tests/sim/support/mixed_gemm.h"

namespace gpuvet::sim {
namespace {

class AllowedBehaviors : public MixedGemmTest {
 protected:
  void expect_allowing(const std::string& behavior, const std::function<void(void*)>& body) const {
    expect_under(R"("liberties": [")" + behavior + "\"]", body);
  }

  /// A sum of 96 terms: `first`, and `other` at the start of the second and the last third.
  static Dot in_thirds(float first, float other, Element type) {
    Dot dot{Floats(96), Floats(96, 1), type, type};
    dot.a[0] = first;
    dot.a[32] = dot.a[64] = other;
    return dot;
  }

  std::size_t count_answers(void* handle) const {
    std::set<double> answers;
    for (int turn = 0; turn < 3; ++turn) {
      answers.insert(result_of(handle, in_thirds(0x1p24F, 1, Element::f32)));
    }
    return answers.size();
  }
};
GPUVET_FOR_EACH_VENDOR(AllowedBehaviors);

const Dot rounds_up{{4096, 3}, {4096, 1}, Element::f16};
const Dot subnormal_input{{0x1p-15F}, {1024}, Element::f16, Element::f16};
const Dot subnormal_output{{0x1p-14F}, {0.5F}, Element::f16, Element::f16};
const Dot plain_int8{{1, 0, 0, 0}, {1, 0, 0, 0}, Element::i8, Element::i32, Element::i32, 0, 0};

TEST_P(AllowedBehaviors, NoneIsUsedByDefault) {
  expect_under("", [&](void* handle) {
    blas("cublasSetAtomicsMode", "rocblas_set_atomics_mode", handle, 1);
    EXPECT_EQ(count_answers(handle), 1);
    EXPECT_EQ(result_of(handle, rounds_up), 0x1p24 + pick(2, 4));  // An H100 truncates.
    EXPECT_EQ(result_of(handle, in_thirds(2048, 1, Element::f16)), 2050);
    EXPECT_EQ(result_of(handle, subnormal_input), 0x1p-5);
    EXPECT_EQ(result_of(handle, subnormal_output), 0x1p-15);
    EXPECT_EQ(result_of(handle, plain_int8), 1);
  });
}

TEST_P(AllowedBehaviors, TruncatingSumsAreForTensorCoreTypes) {
  expect_allowing("truncating_sums", [&](void* handle) {
    EXPECT_EQ(result_of(handle, rounds_up), 0x1p24 + 2);
    EXPECT_EQ(result_of(handle, {rounds_up.a, rounds_up.b}), 0x1p24 + 4);
  });
}

TEST_P(AllowedBehaviors, SplitKIsNarrowOnlyOnCublasUntilSwitchedOff) {
  expect_allowing("split_k", [&](void* handle) {
    Dot pair_in_one_slice = in_thirds(0x1p24F, 0, Element::f32);
    pair_in_one_slice.a[32] = pair_in_one_slice.a[33] = 1;
    EXPECT_EQ(result_of(handle, pair_in_one_slice), 0x1p24 + 2);
    EXPECT_EQ(result_of(handle, in_thirds(2048, 1, Element::f16)), pick(2048, 2050));
    set_math(handle, 16);
    EXPECT_EQ(result_of(handle, in_thirds(2048, 1, Element::f16)), 2050);
  });
}

TEST_P(AllowedBehaviors, AtomicsObeyTheMode) {
  expect_allowing("atomics", [&](void* handle) {
    EXPECT_EQ(count_answers(handle), 1);
    blas("cublasSetAtomicsMode", "rocblas_set_atomics_mode", handle, 1);
    EXPECT_EQ(count_answers(handle), 2);
  });
}

TEST_P(AllowedBehaviors, TheUnorderedSumsDefectIgnoresTheAtomicsMode) {
  expect_under(
      gemm_fault(R"("action": "unordered_sums", "size": 32, "when": {"calls": {"min": 4}})"),
      [&](void* handle) {
        EXPECT_EQ(count_answers(handle), 1);
        EXPECT_EQ(count_answers(handle), 2);
      });
}

TEST_P(AllowedBehaviors, FlushedSubnormals) {
  expect_allowing("flushed_subnormals", [&](void* handle) {
    EXPECT_EQ(result_of(handle, subnormal_input), 0);
    EXPECT_EQ(result_of(handle, subnormal_output), 0);
    EXPECT_EQ(result_of(handle, {subnormal_output.a, {1}, Element::f16, Element::f16}), 0x1p-14);
  });
}

TEST_P(AllowedBehaviors, FewInt8Layouts) {
  expect_allowing("few_int8_layouts", [&](void* handle) {
    Dot dot = plain_int8;
    EXPECT_EQ(result_of(handle, dot), -pick(15, 2));
    dot.transpose_a = 1;
    EXPECT_EQ(result_of(handle, dot), 1);
  });
}

TEST_P(AllowedBehaviors, ExactTf32) {
  expect_allowing("exact_tf32", [&](void* handle) {
    set_math(handle, fast_math());
    EXPECT_EQ(result_of(handle, {{4097}, {1}}), 4097);
  });
}

TEST(LiberalScenarios, AtomicsStartOnBeforeRocm7) {
  expect_clean(simulate_named("liberal-amd", [] {
    void* handle = nullptr;
    int mode = 0;
    call("librocblas.so.4", "rocblas_create_handle", &handle);
    call("librocblas.so.4", "rocblas_get_atomics_mode", handle, &mode);
    call("librocblas.so.4", "rocblas_destroy_handle", handle);
    EXPECT_EQ(mode, 1);
  }));
}

TEST(LiberalScenarios, TheCpuBlasChattersAndFlushes) {
  const Transcript run = simulate_named("liberal-cpu", [] {
    const float tiny = 0x1p-70F;
    float c = 1;
    cpu_blas("cblas_sgemm", by_rows, as_is, as_is, 1, 1, 1, 1.0F, &tiny, 1, &tiny, 1, 0.0F, &c, 1);
    EXPECT_EQ(c, 0);
  });
  expect_clean(run);
  EXPECT_TRUE(run.contains("simulated chatter from cblas_sgemm\n"));
}

}  // namespace
}  // namespace gpuvet::sim
