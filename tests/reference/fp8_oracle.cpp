// Compares gpuvet's FP8 with the conversions in NVIDIA's header. check-fp8 builds it.
#if __has_include(<cuda_fp8.h>)

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include <cuda_fp8.h>

#include "reference/fp8.h"

namespace {

using gpuvet::Number;

int count_differences(const char* name, Number ours, __nv_fp8_interpretation_t theirs) {
  int decoded = 0;
  int encoded = 0;
  int tried = 0;
  const auto try_encoding = [&](double value) {
    ++tried;
    const auto code = std::to_integer<int>(gpuvet::encode_fp8(ours, value));
    encoded += code == __nv_cvt_double_to_fp8(value, __NV_SATFINITE, theirs) ? 1 : 0;
  };
  for (int code = 0; code < 256; ++code) {
    const double value = gpuvet::decode_fp8(ours, static_cast<std::byte>(code));
    const double expected =
        __half2float(__nv_cvt_fp8_to_halfraw(static_cast<__nv_fp8_storage_t>(code), theirs));
    const bool is_same = std::isnan(expected) ? std::isnan(value)
                                              : std::bit_cast<std::uint64_t>(value) ==
                                                    std::bit_cast<std::uint64_t>(expected);
    decoded += is_same ? 1 : 0;
  }
  // The f16 values include every FP8 value and every tie. Try each, and the doubles beside it.
  for (int bits = 0; bits < 1 << 16; ++bits) {
    const double value = __half2float(__half_raw{static_cast<unsigned short>(bits)});
    for (const double near :
         {value, std::nextafter(value, -HUGE_VAL), std::nextafter(value, HUGE_VAL)}) {
      try_encoding(near);
    }
  }
  std::printf("%s: %d of 256 codes decode alike, and %d of %d values encode alike\n", name, decoded,
              encoded, tried);
  return 256 - decoded + tried - encoded;
}

}  // namespace

int main() {
  const int e4m3 = count_differences("e4m3", Number::e4m3, __NV_E4M3);
  return e4m3 + count_differences("e5m2", Number::e5m2, __NV_E5M2) == 0 ? 0 : 1;
}

#endif
