#include "tests/sim/support/mixed_gemm.h"

#include <thread>

#include <sys/resource.h>

namespace gpuvet::sim {
namespace {

class MixedGemm : public MixedGemmTest {
 protected:
  /// Computes c = a b + c for a batch of 1 x 1 matrices.
  int accumulate(void* handle, const float* a, const float* b, float* c, long long stride = 0,
                 int batch = 1) const {
    const float one = 1;
    const int none = pick(0, 111);
    const int f32 = code_of(Element::f32);
    return is_nvidia()
               ? blas("cublasGemmStridedBatchedEx", "", handle, none, none, 1, 1, 1, &one, a, f32,
                      1, stride, b, f32, 1, 0LL, &one, c, f32, 1, stride, batch, 68, -1)
               : blas("", "rocblas_gemm_strided_batched_ex", handle, none, none, 1, 1, 1, &one, a,
                      f32, 1, stride, b, f32, 1, 0LL, &one, c, f32, 1, stride, c, f32, 1, stride,
                      batch, f32, 0, 0, 0U);
  }

  /// Adds 2 * 2 to c = 1 `times` times on a new stream, runs `meanwhile`, and returns c.
  float on_own_stream(
      void* handle, int times, const std::function<void()>& meanwhile = [] {}) const {
    void* const stream = make_stream();
    float* const x = upload({1, 2});
    set_stream(handle, stream);
    for (int i = 0; i < times; ++i) {
      EXPECT_EQ(accumulate(handle, x + 1, x + 1, x), 0);
    }
    meanwhile();
    float result = 0;
    copy(&result, x, 1, to_host, stream);
    EXPECT_EQ(sync(stream), 0);
    sync();
    must("Free", x);
    must("StreamDestroy", stream);
    return result;
  }
};
GPUVET_FOR_EACH_VENDOR(MixedGemm);

TEST_P(MixedGemm, SumsInTheComputeTypeAndRoundsOnce) {
  using enum Element;
  expect_under("", [&](void* handle) {
    const Floats a{2048, 1, 1, 1};
    const Floats ones(4, 1);
    EXPECT_EQ(result_of(handle, {a, ones, f16, f16}), 2052);
    EXPECT_EQ(result_of(handle, {a, ones, f16, f32}), 2051);
    EXPECT_EQ(result_of(handle, {a, ones, f16, f16, f16}), 2052);
    EXPECT_EQ(result_of(handle, {{256, 1, 1, 1}, ones, bf16, bf16}), 260);
    EXPECT_EQ(result_of(handle, {{0x1p40F, 1}, {1, 1}, f64, f64, f64}), 0x1p40 + 1);
    EXPECT_EQ(result_of(handle, {Floats(2001, -127), Floats(2001, 127), i8, i32, i32}),
              -127 * 127 * 2001);
  });
}

TEST_P(MixedGemm, RefusesTypesThatDoNotGoTogether) {
  using enum Element;
  expect_under("", [&](void* handle) {
    const int refused = -pick(15, 2);
    EXPECT_EQ(result_of(handle, {{1}, {1}, bf16, f16}), refused);
    EXPECT_EQ(result_of(handle, {{1}, {1}, f64, f64, f32}), refused);
    EXPECT_EQ(result_of(handle, {{1}, {1}, u8, i32, i32}), refused);
    EXPECT_EQ(result_of(handle, {{1}, {1}, f16, f16, f32, 77}), pick(refused, 1));
    EXPECT_EQ(result_of(handle, {{1}, {1}, i8, i32, i32, 0, 1, 3}), pick(refused, 1));
    EXPECT_EQ(result_of(handle, {{1, 1}, {1, 1}, bf16, f16, f32, 0, 1, 1}), -pick(7, 4));
  });
}

TEST_P(MixedGemm, UsesTf32OnlyWhenAsked) {
  expect_under("", [&](void* handle) {
    const float x = 1 + 0x3p-12F;
    EXPECT_EQ(result_of(handle, {{x}, {1}}), x);
    EXPECT_EQ(result_of(handle, {.a = {x}, .b = {1}, .cublas_compute = 77}), pick(1 + 0x1p-10F, x));
    EXPECT_EQ(set_math(handle, fast_math()), 0);
    EXPECT_EQ(set_math(handle, 99), pick(7, 0));
    EXPECT_EQ(math_of(handle), fast_math());
    EXPECT_EQ(result_of(handle, {{x}, {1}}), pick(1 + 0x1p-10F, 1.0F));
    EXPECT_EQ(result_of(handle, {.a = {x}, .b = {1}, .cublas_compute = 69}), pick(x, 1.0F));
    EXPECT_EQ(result_of(handle, {{x}, {1}, Element::f64, Element::f64, Element::f64}), x);
    set_math(handle, 0);
    EXPECT_EQ(result_of(handle, {{x}, {1}}), x);
  });
}

TEST_P(MixedGemm, AnOlderDeviceIgnoresTheRequest) {
  expect_under(std::string(R"("devices": [{"architecture": ")") + pick("sm_75", "gfx90a") + "\"}]",
               [&](void* handle) {
                 EXPECT_EQ(set_math(handle, fast_math()), 0);
                 EXPECT_EQ(math_of(handle), pick(3, 0));
                 EXPECT_EQ(result_of(handle, {{4097}, {1}}), 4097);
               });
}

TEST_P(MixedGemm, AHugeStrideCostsOnlyThePagesThatAreUsed) {
  expect_under("", [&](void* handle) {
    const auto peak_kib = [] {
      rusage usage{};
      ::getrusage(RUSAGE_SELF, &usage);
      return usage.ru_maxrss;
    };
    const long before = peak_kib();
    constexpr long long stride = 3LL << 20;
    constexpr int batch = 1000;
    float* const x = allocate(stride * batch);
    float* const last = x + stride * (batch - 1);
    const Floats values{1, 2};
    copy(x, values.data(), 2, to_device);
    copy(last, values.data(), 2, to_device);
    EXPECT_EQ(accumulate(handle, x + 1, x + 1, x, stride, batch), 0);
    EXPECT_EQ(download(last, 1)[0], 5);
    EXPECT_GT(download(x + stride, 2)[0] / download(x + stride, 2)[1], 2);  // Junk, not zeros.
    EXPECT_LT(peak_kib() - before, 32 << 10);
    must("Free", x);
  });
}

TEST_P(MixedGemm, ThreadsWorkSideBySide) {
  expect_clean(run([&] {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread(
          [&] { with_handle([&](void* handle) { EXPECT_EQ(on_own_stream(handle, 100), 401); }); });
    }
  }));
}

TEST_P(MixedGemm, AFaultCanNeedWorkInAnotherStream) {
  expect_under(gemm_fault(R"("action": "wrong_element", "when": {"in_flight": {"min": 1}})"),
               [&](void* handle) {
                 const auto meanwhile = [&] {
                   with_handle([&](void* other) { EXPECT_EQ(on_own_stream(other, 1), 5 + 1); });
                 };
                 EXPECT_EQ(on_own_stream(handle, 2, meanwhile), 9);
               });
}

TEST_P(MixedGemm, AFaultCanDependOnWhatCameBefore) {
  const std::string faults = R"("faults": [
      {"call": "gemm", "action": "wrong_element", "when": {"repeats": 2}},
      {"call": "gemm", "action": "fail", "status": 21, "when": {"handles": 2}, "nth": 1},
      {"call": "gemm", "action": "fail", "status": 22, "when": {"other_thread": 1}},
      {"call": "gemm", "action": "fail", "status": 23, "when": {"tf32_calls": 1, "math_mode": 0}}])";
  expect_under(faults, [&](void* handle) {
    EXPECT_EQ(on_own_stream(handle, 2), 9);
    EXPECT_EQ(on_own_stream(handle, 4), 17 + 1);
    with_handle([&](void* second) {
      const Dot dot{{1}, {1}};
      EXPECT_EQ(result_of(second, dot), -21);
      std::jthread([&] { EXPECT_EQ(result_of(second, dot), -22); }).join();
      set_math(second, fast_math());
      EXPECT_EQ(result_of(second, dot), 1);
      set_math(second, 0);
      EXPECT_EQ(result_of(second, dot), -23);
    });
  });
}

TEST_P(MixedGemm, WrongStream) {
  expect_under(gemm_fault(R"("action": "wrong_stream", "when": {"calls": 2})"), [&](void* handle) {
    EXPECT_EQ(on_own_stream(handle, 1), 5);
    EXPECT_EQ(on_own_stream(handle, 1), 1);
  });
}

TEST_P(MixedGemm, FlipSignedness) {
  expect_under(gemm_fault(R"("action": "flip_signedness", "on": "a", "when": {"k": 2})"),
               [&](void* handle) {
                 using enum Element;
                 EXPECT_EQ(result_of(handle, {{-100}, {1}, i8, i32, i32}), -100);
                 EXPECT_EQ(result_of(handle, {{-100, 0}, {1, 0}, i8, i32, i32}), 156);
               });
}

TEST_P(MixedGemm, LeavingTheAllocationIsAFaultButNoMisuse) {
  expect_under(gemm_fault(R"("action": "read_after", "on": "a", "size": 1)"), [&](void* handle) {
    float* const x = upload({1, 2});
    EXPECT_EQ(accumulate(handle, x, x, x + 1), 0);
    EXPECT_EQ(sync(), 0);
    EXPECT_EQ(accumulate(handle, x + 1, x, x), 0);
    EXPECT_EQ(sync(), 700);
    runtime("Free", x);
  });
}

using RocblasMixedGemm = MixedGemmTest;
INSTANTIATE_TEST_SUITE_P(Vendors, RocblasMixedGemm, testing::Values("amd"));

TEST_P(RocblasMixedGemm, KeepsCAndDApart) {
  expect_under("", [&](void* handle) {
    float* const x = upload({2, 3, 0});
    const auto gemm_ex = [&](float beta, const void* c, void* d, int ldd = 1, int d_type = 151) {
      const float alpha = 1;
      return blas("", "rocblas_gemm_ex", handle, 111, 111, 1, 1, 1, &alpha, x, 151, 1, x, 151, 1,
                  &beta, c, 151, 1, d, d_type, ldd, 151, 0, 0, 0U);
    };
    EXPECT_EQ(gemm_ex(0, nullptr, x + 2), 0);
    EXPECT_EQ(download(x, 3), (Floats{2, 3, 4}));
    EXPECT_EQ(gemm_ex(2, x + 1, x + 2), 0);
    EXPECT_EQ(download(x, 3), (Floats{2, 3, 10}));
    EXPECT_EQ(gemm_ex(1, nullptr, x), 3);
    EXPECT_EQ(gemm_ex(1, x, nullptr, 0), 4);
    EXPECT_EQ(gemm_ex(1, x, nullptr, 1, 150), 3);
    EXPECT_EQ(gemm_ex(1, x, x, 2, 150), 4);
    EXPECT_EQ(gemm_ex(1, x, x, 1, 150), 11);
    EXPECT_EQ(gemm_ex(1, x, reinterpret_cast<char*>(x) + 1), 4);
    must("Free", x);
  });
}

}  // namespace
}  // namespace gpuvet::sim
