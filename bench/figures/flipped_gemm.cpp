// A custom target that flips the lowest bit of one element of C in every 10,000th call. It hands
// the work to OpenBLAS, or to CLBlast if FLIP_PLATFORM is "opencl". It ignores the batch count.

#include <cstdlib>
#include <string_view>

#include <dlfcn.h>

#include "loaders/custom/gemm.h"

namespace {

bool is_opencl() {
  const char* const platform = std::getenv("FLIP_PLATFORM");
  return platform != nullptr && std::string_view(platform) == "opencl";
}

template <class Result, class... Arguments>
Result call_library(const char* file, const char* name, Arguments... arguments) {
  void* const function = ::dlsym(::dlopen(file, RTLD_NOW), name);
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

template <class T>
int multiply(const gpuvet_gemm_call& call, const char* cblas_name, const char* clblast_name) {
  constexpr int column_major = 102;
  constexpr int plain = 111;
  const auto& [type, transpose_a, transpose_b, m, n, k, batch, alpha, beta, a, b, c, stream, state,
               scale_a, scale_b] = call;
  if (is_opencl()) {
    return call_library<int>("libclblast.so.1", clblast_name, column_major, plain + transpose_a,
                             plain + transpose_b, m, n, k, static_cast<T>(alpha), a.data, a.offset,
                             a.ld, b.data, b.offset, b.ld, static_cast<T>(beta), c.data, c.offset,
                             c.ld, &stream, nullptr);
  }
  const auto narrow = [](int64_t size) { return static_cast<int>(size); };
  call_library<void>("libopenblas.so.0", cblas_name, column_major, plain + transpose_a,
                     plain + transpose_b, narrow(m), narrow(n), narrow(k), static_cast<T>(alpha),
                     a.data, narrow(a.ld), b.data, narrow(b.ld), static_cast<T>(beta), c.data,
                     narrow(c.ld));
  return GPUVET_SUCCESS;
}

void flip_low_bit(const gpuvet_gemm_call& call, size_t width) {
  const size_t offset = (call.c.offset + call.n / 2 * call.c.ld + call.m / 3) * width;
  if (!is_opencl()) {
    static_cast<unsigned char*>(call.c.data)[offset] ^= 1;
    return;
  }
  unsigned char byte = 0;
  const auto transfer = [&](const char* name) {
    constexpr unsigned blocking = 1;
    call_library<int>("libOpenCL.so.1", name, call.stream, call.c.data, blocking, offset,
                      sizeof byte, &byte, 0U, nullptr, nullptr);
  };
  transfer("clEnqueueReadBuffer");
  byte ^= 1;
  transfer("clEnqueueWriteBuffer");
}

}  // namespace

const gpuvet_gemm_info* gpuvet_gemm_describe() {
  static const gpuvet_gemm_info info{GPUVET_GEMM_INTERFACE,
                                     is_opencl() ? GPUVET_OPENCL : GPUVET_HOST,
                                     GPUVET_F32 | GPUVET_F64, "Flipped", nullptr};
  return &info;
}

int gpuvet_gemm(const gpuvet_gemm_call* call) {
  static int64_t calls = 0;
  const bool is_f32 = call->type == GPUVET_F32;
  const int status = is_f32 ? multiply<float>(*call, "cblas_sgemm", "CLBlastSgemm")
                            : multiply<double>(*call, "cblas_dgemm", "CLBlastDgemm");
  if (++calls % 10'000 == 0) {
    flip_low_bit(*call, is_f32 ? sizeof(float) : sizeof(double));
  }
  return status;
}
