#include "model/shapes_file/types.h"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/shapes_file/columns.h"

namespace gpuvet {
namespace {

/// gpuvet's name for each type, followed by its normalized aliases without their prefixes.
constexpr auto type_aliases = std::to_array<std::string_view>({
    "f32 fp32 float32 float single 32f f32r cf32r",
    "f64 fp64 float64 double 64f f64r cf64r",
    "tf32 tfloat32 tensorfloat32 32ffasttf32 xf32 xf32r cxf32r",
    "f16 fp16 float16 half 16f f16r cf16r",
    "bf16 bfloat16 16bf bf16r",
    "f16f32",
    "bf16f32",
    "f16acc16",
    "e4m3f16",
    "e4m3fnuzf16",
    "int8i8",
    "int8 i8 s8 8i i8r",
    "int32 i32 s32 32i i32r ci32r",
    "e4m3 e4m3fn float8e4m3fn fp8e4m3 fp8e4m3fn f8e4m3 f8e4m3fn 8fe4m3",
    "e5m2 float8e5m2 fp8e5m2 f8e5m2 8fe5m2",
    "e4m3fnuz float8e4m3fnuz fp8e4m3fnuz f8e4m3fnuz 8fe4m3fnuz f8fnuzr",
    "e5m2fnuz float8e5m2fnuz fp8e5m2fnuz f8e5m2fnuz 8fe5m2fnuz bf8fnuzr",
});

constexpr auto type_prefixes = std::to_array<std::string_view>(
    {"torch.", "numpy.", "np.", "jax.numpy.", "jnp.", "tf.", "ml_dtypes.", "cuda_r_", "hip_r_",
     "cublas_compute_", "hipblas_compute_", "rocblas_datatype_", "ggml_type_"});

std::string_view name_of_number(Number number) {
  switch (number) {
    case Number::f32: return "f32";
    case Number::f64: return "f64";
    case Number::f16: return "f16";
    case Number::bf16: return "bf16";
    case Number::i8: return "int8";
    case Number::u8: return "uint8";
    case Number::e4m3: return "e4m3";
    case Number::e5m2: return "e5m2";
    case Number::e4m3_fnuz: return "e4m3fnuz";
    case Number::e5m2_fnuz: return "e5m2fnuz";
    case Number::i32: break;
  }
  return "int32";
}

/// Returns gpuvet's name for a type, such as "bf16" for "torch.bfloat16".
std::optional<std::string> canonical_type_name(const std::string& name) {
  std::string word = to_lower(name);
  if (word == "np.float" || word == "numpy.float") {  // Unlike torch.float, it has 64 bits.
    return "f64";
  }
  for (const std::string_view prefix : type_prefixes) {
    word.erase(0, word.starts_with(prefix) ? prefix.size() : 0);
  }
  word = normalize_word(word);
  for (const std::string_view line : type_aliases) {
    if (const std::vector<std::string> names = split(line, ' ');
        std::ranges::count(names, word) > 0) {
      return names.front();
    }
  }
  for (const WeightFormat& format : weight_formats) {
    if (word == normalize_word(name_of(format.dtype))) {
      return std::string(name_of(format.dtype));
    }
  }
  return std::nullopt;
}

/// A layer's A holds its weights. Its other operands are f32, and the library chooses the
/// accumulator.
bool matches_layer_column(DType dtype, const std::string& column, const std::string& name) {
  if (column == "dtype" || column == "a_type") {
    return name == name_of(dtype);
  }
  return column != "compute_type" && name == "f32";
}

/// True if `dtype` is consistent with the type `name` in the column `column`.
bool matches_type_column(DType dtype, Layout layout, const std::string& column,
                         const std::string& name) {
  if (is_weight_type(dtype)) {
    return matches_layer_column(dtype, column, name);
  }
  const bool is_swapped = layout == Layout::row_major;
  const auto is_input = [&](bool right) {
    return name == name_of_number(right ? right_input_of(dtype) : input_of(dtype)) ||
           (name == "tf32" && dtype == DType::tf32);
  };
  if (column == "dtype" || column == "input_type") {
    return name == name_of(dtype) || (is_input(false) && is_input(true));
  }
  if (column == "a_type" || column == "b_type") {
    return is_input((column == "b_type") != is_swapped);
  }
  if (column == "compute_type") {
    return name == name_of_number(accumulator_of(dtype)) ||
           (name == "tf32" && dtype == DType::tf32);
  }
  return name == name_of_number(output_of(dtype));
}

}  // namespace

bool is_type_name(const std::string& word) {
  return word.find_first_of("0123456789") != std::string::npos &&
         canonical_type_name(word).has_value();
}

DType dtype_of_row(const ShapeCells& cells, Layout layout) {
  ShapeCells given;
  std::vector<std::string> as_written;
  for (const auto& [column, value] : cells) {
    if (column.ends_with("type")) {
      given.emplace(column, canonical_type_name(value).value_or(value));
      as_written.push_back(fmt::format("{} '{}'", column, value));
    }
  }
  if (given.contains("dtype")) {
    parse_enum<DType>(given["dtype"], "dtype");  // Throws an error that lists the valid types.
  } else if (!given.contains("input_type") && !given.contains("a_type") &&
             !given.contains("b_type")) {
    given["dtype"] = "f32";
    as_written.emplace_back("the default dtype f32");
  }
  // The list has each plain type before its variants, so f16 alone is not f16f32.
  for (const auto& entry : names_of(DType{})) {
    // Only its name in dtype chooses a weight type, since few targets can run a layer.
    if ((given.contains("dtype") || !is_weight_type(entry.first)) &&
        std::ranges::all_of(given, [&](const auto& cell) {
          return matches_type_column(entry.first, layout, cell.first, cell.second);
        })) {
      return entry.first;
    }
  }
  throw UsageError(fmt::format(
      "gpuvet has no GEMM with {}; docs/reference/shapes-files.md lists the types that go together",
      join(as_written, " and ")));
}

}  // namespace gpuvet
