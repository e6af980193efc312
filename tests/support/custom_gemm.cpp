// A user's own GEMM for each platform, which hands the work to a vendor's BLAS. The variable
// CUSTOM_PLATFORM says which it is, and CUSTOM_TRAIT how it is odd.

#include <bit>
#include <cmath>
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

double fp8_at(const gpuvet_matrix& matrix, int64_t index, int mantissa_bits) {
  const int code = static_cast<const uint8_t*>(matrix.data)[index];
  const int exponent = (code & 127) >> mantissa_bits;
  const int mantissa = code % (1 << mantissa_bits) + (exponent > 0 ? 1 << mantissa_bits : 0);
  const int bias = (1 << (6 - mantissa_bits)) - 1;
  return std::ldexp(code > 127 ? -mantissa : mantissa,
                    std::max(exponent, 1) - bias - mantissa_bits);
}

void multiply_fp8(const gpuvet_gemm_call& call, double factor) {
  const auto index = [](const gpuvet_matrix& of, int64_t member, int64_t row, int64_t column,
                        int transposed) {
    return member * of.stride + (transposed != 0 ? row * of.ld + column : column * of.ld + row);
  };
  for (int64_t element = 0; element < call.batch * call.m * call.n; ++element) {
    const int64_t member = element / (call.m * call.n);
    const int64_t i = element % call.m;
    const int64_t j = element / call.m % call.n;
    double sum = 0;
    for (int64_t p = 0; p < call.k; ++p) {
      sum += fp8_at(call.a, index(call.a, member, i, p, call.transpose_a), 3) *
             fp8_at(call.b, index(call.b, member, p, j, call.transpose_b),
                    call.type == GPUVET_E5M2_BF16 ? 2 : 3);
    }
    uint16_t& c = static_cast<uint16_t*>(call.c.data)[index(call.c, member, i, j, 0)];
    const double old = call.beta == 0 ? 0 : std::bit_cast<float>(uint32_t{c} << 16);
    const auto bits = std::bit_cast<uint32_t>(static_cast<float>(factor * sum + call.beta * old));
    c = static_cast<uint16_t>((bits + 0x7fff + (bits >> 16) % 2) >> 16);
  }
}

}  // namespace

const gpuvet_gemm_info* gpuvet_gemm_describe() {
  static const gpuvet_gemm_info info{GPUVET_GEMM_INTERFACE + (has("newer") ? 1 : 0), platform(),
                                     variable("CUSTOM_TRAIT").starts_with("fp8")
                                         ? GPUVET_E4M3_BF16 | GPUVET_E5M2_BF16
                                         : GPUVET_F32,
                                     "Wrapper", "2.5"};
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
  const auto& [type, transpose_a, transpose_b, m, n, k, batch, alpha, beta, a, b, c, stream, state,
               scale_a, scale_b] = *call;
  const auto alpha32 = static_cast<float>(alpha);
  const auto beta32 = static_cast<float>(beta);
  const int plain = platform() == GPUVET_CUDA ? 0 : 111;
  if (type != GPUVET_F32) {
    multiply_fp8(*call, has("fp8") ? alpha * scale_a * scale_b : alpha);
    return GPUVET_SUCCESS;
  }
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
