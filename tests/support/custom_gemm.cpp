// A user's own GEMM for each platform, which hands the work to a vendor's BLAS. The variable
// CUSTOM_PLATFORM says which it is, and CUSTOM_TRAIT how it is odd.

#include <cstdlib>
#include <string_view>

#include <dlfcn.h>

#include "loaders/custom/gemm.h"

namespace {

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool has(std::string_view trait) {
  return variable("CUSTOM_TRAIT") == trait;
}

int platform() {
  const std::string_view name = variable("CUSTOM_PLATFORM");
  return name == "cuda"     ? GPUVET_CUDA
         : name == "hip"    ? GPUVET_HIP
         : name == "opencl" ? GPUVET_OPENCL
                            : GPUVET_HOST;
}

template <class... Arguments>
int call_vendor(const char* name, Arguments... arguments) {
  const char* const file = platform() == GPUVET_CUDA  ? "libcublas.so.13"
                           : platform() == GPUVET_HIP ? "librocblas.so.5"
                                                      : "libclblast.so.1";
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(dlopen(file, RTLD_NOW), name))(arguments...);
}

const char* pick(const char* cuda, const char* hip) {
  return platform() == GPUVET_CUDA ? cuda : hip;
}

bool has_handles() {
  return platform() == GPUVET_CUDA || platform() == GPUVET_HIP;
}

}  // namespace

const gpuvet_gemm_info* gpuvet_gemm_describe() {
  static const gpuvet_gemm_info info{GPUVET_GEMM_INTERFACE + (has("newer") ? 1 : 0), platform(),
                                     GPUVET_F32, "Wrapper", "2.5"};
  return has("mute") ? nullptr : &info;
}

int gpuvet_gemm_create(void** state, void* stream) {
  if (!has_handles()) {
    return GPUVET_SUCCESS;
  }
  const int status = call_vendor(pick("cublasCreate_v2", "rocblas_create_handle"), state);
  return status != 0 || has("default_stream")
             ? status
             : call_vendor(pick("cublasSetStream_v2", "rocblas_set_stream"), *state, stream);
}

int gpuvet_gemm_destroy(void* state) {
  return call_vendor(pick("cublasDestroy_v2", "rocblas_destroy_handle"), state);
}

int gpuvet_gemm(const gpuvet_gemm_call* call) {
  const auto& [type, transpose_a, transpose_b, m, n, k, batch, alpha, beta, a, b, c, stream,
               state] = *call;
  const auto alpha32 = static_cast<float>(alpha);
  const auto beta32 = static_cast<float>(beta);
  const int plain = platform() == GPUVET_CUDA ? 0 : 111;
  if (platform() == GPUVET_HOST) {
    return has("declining") ? GPUVET_DECLINED : 42;
  }
  if (platform() == GPUVET_OPENCL) {
    return call_vendor("CLBlastSgemm", 102, plain + transpose_a, plain + transpose_b, m, n, k,
                       alpha32, a.data, a.offset, a.ld, b.data, b.offset, b.ld, beta32, c.data,
                       c.offset, c.ld, &stream, nullptr);
  }
  const auto narrow = [](int64_t size) { return static_cast<int>(size); };
  return call_vendor(pick("cublasSgemmStridedBatched", "rocblas_sgemm_strided_batched"), state,
                     plain + transpose_a, plain + transpose_b, narrow(m), narrow(n), narrow(k),
                     &alpha32, a.data, narrow(a.ld), a.stride, b.data, narrow(b.ld), b.stride,
                     &beta32, c.data, narrow(c.ld), c.stride, narrow(batch));
}
