// gpuvet's decoders against ggml's own, on random bytes.

#include <bit>
#include <cmath>
#include <iostream>
#include <map>
#include <random>

#include "core/os/shared_library.h"
#include "reference/layer/block_layout.h"
#include "tests/ggml/real_ggml.h"

namespace gpuvet::test {
namespace {

/// Returns null for f32, which needs no decoder, and if the release lacks the format.
auto ggml_decoder(const SharedLibrary& library, DType dtype) {
  const std::map<DType, const char*> names{
      {DType::f16_weights, "ggml_fp16_to_fp32_row"}, {DType::bf16_weights, "ggml_bf16_to_fp32_row"},
      {DType::q4_0, "dequantize_row_q4_0"},          {DType::q5_0, "dequantize_row_q5_0"},
      {DType::q5_1, "dequantize_row_q5_1"},          {DType::q8_0, "dequantize_row_q8_0"},
      {DType::q4_k, "dequantize_row_q4_K"},          {DType::q5_k, "dequantize_row_q5_K"},
      {DType::q6_k, "dequantize_row_q6_K"},          {DType::mxfp4, "dequantize_row_mxfp4"}};
  return reinterpret_cast<void (*)(const void*, float*, std::int64_t)>(
      dtype == DType::f32_weights ? nullptr : library.symbol(names.at(dtype)));
}

/// Random blocks whose scales count up. Blocks of 256 take every seventh pattern, to save time.
std::vector<std::byte> blocks_with_every_scale(const WeightFormat& format) {
  const int stride = format.block_elements == 256 ? 7 : 1;
  const int scale_byte = format.is_quantised() ? layout_of(format.dtype).scale_byte : 0;
  std::vector<std::byte> bytes(65'536 / stride * format.block_bytes);
  std::mt19937 random(1);
  std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
  int pattern = 0;
  for (std::size_t start = scale_byte; start < bytes.size(); start += format.block_bytes) {
    bytes[start] = static_cast<std::byte>(pattern);
    bytes[start + 1] = static_cast<std::byte>(pattern >> 8);
    pattern += stride;
  }
  return bytes;
}

bool has_same_bits(float ours, float theirs) {
  return std::bit_cast<std::uint32_t>(ours) == std::bit_cast<std::uint32_t>(theirs) ||
         (std::isnan(ours) && std::isnan(theirs));
}

[[noreturn]] void compare_decoders_and_exit(const fs::path& file) {
  const SharedLibrary library(file);
  // In older releases, this fills the table of f16 values.
  struct InitParams {
    std::size_t bytes = 0;
    void* buffer = nullptr;
    bool no_alloc = true;
  };
  reinterpret_cast<void* (*)(InitParams)>(library.symbol("ggml_init"))({});
  int equal = 0;
  for (const WeightFormat& format : weight_formats) {
    if (const auto decode = ggml_decoder(library, format.dtype)) {
      const std::vector<std::byte> bytes = blocks_with_every_scale(format);
      const std::vector<float> ours = decode_weights(format.dtype, bytes);
      std::vector<float> theirs(ours.size());
      decode(bytes.data(), theirs.data(), std::ssize(theirs));
      if (std::ranges::equal(ours, theirs, has_same_bits)) {
        ++equal;
      } else {
        std::cerr << name_of(format.dtype) << " differs\n";
      }
    }
  }
  std::cerr << equal << " formats are equal\n";
  std::_Exit(0);
}

class GgmlDecoders : public WithRealStacks, public testing::WithParamInterface<int> {};

// The releases share a soname, so each is loaded in a process of its own.
TEST_P(GgmlDecoders, EqualOursBitForBit) {
  const bool has_mxfp4 = GetParam() > 5649;
  EXPECT_EXIT(compare_decoders_and_exit(llama_cpp(GetParam()) / "lib/libggml-base.so"),
              testing::ExitedWithCode(0),
              has_mxfp4 ? "^10 formats are equal" : "^9 formats are equal");
}

INSTANTIATE_TEST_SUITE_P(Releases, GgmlDecoders, testing::Values(5649, 6999, 7880, 9222));

}  // namespace
}  // namespace gpuvet::test
