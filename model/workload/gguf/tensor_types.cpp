#include "model/workload/gguf/tensor_types.h"

#include <utility>

#include <fmt/format.h>

#include "model/layer.h"

namespace gpuvet::gguf {

std::optional<DType> weight_type_of(std::uint32_t ggml_type) {
  // ollama's first gpt-oss files give MXFP4 a number that ggml had retired before GGUF began.
  constexpr std::uint32_t ollama_mxfp4 = 4;
  if (ggml_type == ollama_mxfp4) {
    return DType::mxfp4;
  }
  for (const WeightFormat& format : weight_formats) {
    if (std::cmp_equal(format.ggml_type, ggml_type)) {
      return format.dtype;
    }
  }
  return std::nullopt;
}

std::string name_of_missing_type(std::uint32_t ggml_type) {
  // ggml never reuses a number, because files store it.
  constexpr auto names = std::to_array<std::pair<std::uint32_t, std::string_view>>(
      {{3, "q4_1"},     {9, "q8_1"},    {10, "q2_k"},    {11, "q3_k"},  {15, "q8_k"},
       {16, "iq2_xxs"}, {17, "iq2_xs"}, {18, "iq3_xxs"}, {19, "iq1_s"}, {20, "iq4_nl"},
       {21, "iq3_s"},   {22, "iq2_s"},  {23, "iq4_xs"},  {24, "i8"},    {25, "i16"},
       {26, "i32"},     {27, "i64"},    {28, "f64"},     {29, "iq1_m"}, {34, "tq1_0"},
       {35, "tq2_0"},   {40, "nvfp4"},  {41, "q1_0"},    {42, "q2_0"}});
  for (const auto& [number, name] : names) {
    if (number == ggml_type) {
      return std::string(name);
    }
  }
  return fmt::format("ggml type {}", ggml_type);
}

}  // namespace gpuvet::gguf
