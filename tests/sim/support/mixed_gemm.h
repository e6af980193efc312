#pragma once

#include "sim/gemm/element.h"
#include "tests/sim/support/cpu_blas.h"
#include "tests/sim/support/vendor_test.h"

namespace gpuvet::sim {

/// A row of A times a column of B, by default in f32.
struct Dot {
  Floats a;
  Floats b;
  Element input = Element::f32;
  Element output = Element::f32;
  Element scalar = Element::f32;
  int cublas_compute = 0;  // Overrides the compute type that `scalar` implies.
  int transpose_a = 1;
  int ld = 0;  // By default k, rounded up to 4.
};

/// Calls the entry points that take types as arguments.
class MixedGemmTest : public VendorTest {
 protected:
  void with_handle(const std::function<void(void*)>& body) const {
    void* handle = nullptr;
    EXPECT_EQ(blas("cublasCreate_v2", "rocblas_create_handle", &handle), 0);
    body(handle);
    blas("cublasDestroy_v2", "rocblas_destroy_handle", handle);
  }

  void expect_under(const std::string& fields, const std::function<void(void*)>& body) const {
    expect_clean(run(fields, [&] { with_handle(body); }));
  }

  int set_math(void* handle, int mode) const {
    return blas("cublasSetMathMode", "rocblas_set_math_mode", handle, mode);
  }
  int math_of(void* handle) const {
    int mode = -1;
    EXPECT_EQ(blas("cublasGetMathMode", "rocblas_get_math_mode", handle, &mode), 0);
    return mode;
  }
  int fast_math() const { return pick(3, 1); }
  void set_stream(void* handle, void* stream) const {
    EXPECT_EQ(blas("cublasSetStream_v2", "rocblas_set_stream", handle, stream), 0);
  }

  int code_of(Element element) const {
    return pick(std::array{2, 14, 0, 1, 3, 8, 10},
                std::array{150, 168, 151, 152, 160, 161, 162})[static_cast<std::size_t>(element)];
  }

  /// Returns the first of four outputs, or minus the status if the call fails.
  double result_of(void* handle, const Dot& dot) const {
    const auto k = static_cast<int>(dot.a.size());
    const int ld = dot.ld != 0 ? dot.ld : (k + 3) / 4 * 4;
    float* const a = upload_as(dot.input, dot.a, 4UL * ld);
    float* const b = upload_as(dot.input, dot.b, ld);
    float* const c = allocate(8);
    double alpha = 0;
    const double beta = 0;
    store<float>(dot.scalar, Floats{1}, reinterpret_cast<std::byte*>(&alpha));
    const int in = code_of(dot.input);
    const int out = code_of(dot.output);
    const int compute =
        dot.cublas_compute != 0
            ? dot.cublas_compute
            : std::array{64, 0, 68, 70, 0, 0, 72}[static_cast<std::size_t>(dot.scalar)];
    const int status =
        is_nvidia()
            ? blas("cublasGemmEx", "", handle, dot.transpose_a, 0, 4, 1, k, &alpha, a, in, ld, b,
                   in, ld, &beta, c, out, 4, compute, -1)
            : blas("", "rocblas_gemm_ex", handle, 111 + dot.transpose_a, 111, 4, 1, k, &alpha, a,
                   in, ld, b, in, ld, &beta, c, out, 4, c, out, 4, code_of(dot.scalar), 0, 0, 0U);
    double value = 0;
    load<double>(dot.output, reinterpret_cast<const std::byte*>(download(c, 2).data()),
                 {&value, 1});
    for (float* buffer : {a, b, c}) {
      must("Free", buffer);
    }
    return status == 0 ? value : -status;
  }

 private:
  float* upload_as(Element element, const Floats& values, std::size_t count) const {
    Floats words(2 * count);
    store<float>(element, values, reinterpret_cast<std::byte*>(words.data()));
    return upload(words);
  }
};

}  // namespace gpuvet::sim
