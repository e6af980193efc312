#include "reference/layer/block_layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/host_array.h"

namespace gpuvet {
namespace {

/// mxfp4's levels are twice the values of E2M1, so its scale is half that of E8M0.
constexpr int power_of_two_bias = 128;

std::vector<int> consecutive_levels(int first, int count) {
  std::vector<int> levels(count);
  std::iota(levels.begin(), levels.end(), first);
  return levels;
}

std::vector<int> signed_byte_levels() {
  std::vector<int> levels = consecutive_levels(-128, 256);
  std::rotate(levels.begin(), levels.begin() + 128, levels.end());
  return levels;
}

/// q4_k and q5_k keep eight 6-bit scales and eight 6-bit minimums in 12 bytes.
std::vector<BitField> six_bit_fields(int byte, int nibble_shift) {
  return {{.byte = byte, .width = 6, .count = 4, .run = 4},
          {.byte = 12, .width = 4, .count = 4, .run = 4, .first = 4, .shift = nibble_shift},
          {.byte = byte, .width = 2, .count = 4, .run = 4, .low_bit = 4, .first = 4, .shift = 6}};
}

std::vector<BlockLayout> describe_layouts() {
  const auto nibbles = [](int byte, int count, int run) { return BitField{byte, 4, count, run}; };
  const auto high_bits = [](int byte, int width, int count, int run) {
    return BitField{byte, width, count, run, 4};
  };
  return {
      {.dtype = DType::q4_0, .levels = consecutive_levels(-8, 16), .codes = {nibbles(2, 32, 16)}},
      {.dtype = DType::q5_0,
       .levels = consecutive_levels(-16, 32),
       .codes = {high_bits(2, 1, 32, 1), nibbles(6, 32, 16)}},
      {.dtype = DType::q5_1,
       .minimum_byte = 2,
       .levels = consecutive_levels(0, 32),
       .codes = {high_bits(4, 1, 32, 1), nibbles(8, 32, 16)}},
      {.dtype = DType::q8_0,
       .levels = signed_byte_levels(),
       .codes = {{.byte = 2, .width = 8, .count = 32, .run = 32}}},
      {.dtype = DType::q4_k,
       .minimum_byte = 2,
       .largest_group_scale = 63,
       .levels = consecutive_levels(0, 16),
       .codes = {nibbles(16, 256, 32)},
       .group_scales = six_bit_fields(4, 0),
       .group_minimums = six_bit_fields(8, 4)},
      {.dtype = DType::q5_k,
       .minimum_byte = 2,
       .largest_group_scale = 63,
       .levels = consecutive_levels(0, 32),
       .codes = {high_bits(16, 1, 256, 32), nibbles(48, 256, 32)},
       .group_scales = six_bit_fields(4, 0),
       .group_minimums = six_bit_fields(8, 4)},
      {.dtype = DType::q6_k,
       .scale_byte = 208,
       .group_elements = 16,
       .largest_group_scale = 127,
       .has_signed_group_scales = true,
       .levels = consecutive_levels(-32, 64),
       .codes = {nibbles(0, 256, 64), high_bits(128, 2, 256, 32)},
       .group_scales = {{.byte = 192, .width = 8, .count = 16, .run = 16}}},
      {.dtype = DType::mxfp4,
       .scale_format = ScaleFormat::power_of_two,
       .levels = {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12},
       .codes = {nibbles(1, 32, 16)}}};
}

/// Calls `visit(index, byte, shift)` with the place of each of the field's integers.
void for_each_place(const BitField& field, auto visit) {
  int byte = field.byte;
  int shift = field.shift;
  for (int done = 0; done < field.count; done += field.run) {
    for (int i = 0; i < field.run; ++i) {
      visit(field.first + done + i, byte + i, shift);
    }
    shift += field.width;
    if (shift == 8) {
      shift = 0;
      byte += field.run;
    }
  }
}

void read_fields(const std::vector<BitField>& fields, const std::byte* bytes, int* integers) {
  for (const BitField& field : fields) {
    const int mask = (1 << field.width) - 1;
    for_each_place(field, [&](int index, int byte, int shift) {
      integers[index] |= (static_cast<int>(bytes[byte]) >> shift & mask) << field.low_bit;
    });
  }
}

void write_fields(const std::vector<BitField>& fields, const int* integers, std::byte* bytes) {
  for (const BitField& field : fields) {
    const int mask = (1 << field.width) - 1;
    for_each_place(field, [&](int index, int byte, int shift) {
      bytes[byte] |= static_cast<std::byte>((integers[index] >> field.low_bit & mask) << shift);
    });
  }
}

float read_f16(std::span<const std::byte> bytes) {
  return static_cast<float>(ArrayView{Number::f16, bytes}[0]);
}

void write_f16(float value, std::byte* bytes) {
  HostArray half(Number::f16, 1);
  half.set(0, value);
  std::ranges::copy(half.bytes(), bytes);
}

Number number_of_weights(DType dtype) {
  return dtype == DType::f32_weights   ? Number::f32
         : dtype == DType::f16_weights ? Number::f16
                                       : Number::bf16;
}

}  // namespace

std::vector<int> BlockLayout::codes_by_level() const {
  std::vector<int> sorted = consecutive_levels(0, static_cast<int>(levels.size()));
  // ggml never writes the level -128, so its kernels are free to negate a level in 8 bits.
  std::erase_if(sorted, [&](int code) { return levels[code] == -128; });
  std::ranges::sort(sorted, {}, [&](int code) { return std::pair(levels[code], code); });
  return sorted;
}

const BlockLayout& layout_of(DType dtype) {
  static const std::vector<BlockLayout> layouts = describe_layouts();
  return *std::ranges::find(layouts, dtype, &BlockLayout::dtype);
}

WeightBlock unpack_block(const BlockLayout& layout, std::span<const std::byte> bytes) {
  WeightBlock block;
  block.scale =
      layout.scale_format == ScaleFormat::f16
          ? read_f16(bytes.subspan(layout.scale_byte))
          : std::ldexp(1.0F, static_cast<int>(bytes[layout.scale_byte]) - power_of_two_bias);
  block.minimum = layout.has_minimum() ? read_f16(bytes.subspan(layout.minimum_byte)) : 0;
  read_fields(layout.codes, bytes.data(), block.codes.data());
  read_fields(layout.group_scales, bytes.data(), block.group_scales.data());
  read_fields(layout.group_minimums, bytes.data(), block.group_minimums.data());
  if (layout.has_signed_group_scales) {
    for (int& scale : block.group_scales) {
      scale -= scale > INT8_MAX ? 256 : 0;
    }
  }
  return block;
}

void pack_block(const BlockLayout& layout, const WeightBlock& block,
                std::vector<std::byte>& bytes) {
  const std::size_t start = bytes.size();
  bytes.resize(start + weight_format_of(layout.dtype).block_bytes);
  std::byte* packed = &bytes[start];
  if (layout.scale_format == ScaleFormat::f16) {
    write_f16(block.scale, packed + layout.scale_byte);
  } else {
    packed[layout.scale_byte] = static_cast<std::byte>(std::ilogb(block.scale) + power_of_two_bias);
  }
  if (layout.has_minimum()) {
    write_f16(block.minimum, packed + layout.minimum_byte);
  }
  write_fields(layout.codes, block.codes.data(), packed);
  write_fields(layout.group_scales, block.group_scales.data(), packed);
  write_fields(layout.group_minimums, block.group_minimums.data(), packed);
}

// Every product here is exact in f32, so the result does not depend on fused multiply-adds.
float weight_of(const BlockLayout& layout, const WeightBlock& block, int group, int code) {
  const int group_scale = layout.group_scales.empty() ? 1 : block.group_scales[group];
  const float scaled =
      block.scale * static_cast<float>(group_scale) * static_cast<float>(layout.levels[code]);
  if (!layout.has_minimum()) {
    return scaled;
  }
  return layout.group_minimums.empty()
             ? scaled + block.minimum
             : scaled - block.minimum * static_cast<float>(block.group_minimums[group]);
}

std::vector<float> decode_weights(DType dtype, std::span<const std::byte> bytes) {
  const WeightFormat& format = weight_format_of(dtype);
  const std::size_t count = bytes.size() / format.block_bytes * format.block_elements;
  if (!format.is_quantised()) {
    std::vector<double> values(count);
    ArrayView{number_of_weights(dtype), bytes}.read(0, values);
    return {values.begin(), values.end()};
  }
  const BlockLayout& layout = layout_of(dtype);
  std::vector<float> weights(count);
  for (float* next = weights.data(); !bytes.empty(); bytes = bytes.subspan(format.block_bytes)) {
    const WeightBlock block = unpack_block(layout, bytes);
    for (int i = 0; i < format.block_elements; ++i) {
      *next++ = weight_of(layout, block, i / layout.group_elements, block.codes[i]);
    }
  }
  return weights;
}

void pack_floats(DType dtype, std::span<const double> values, std::vector<std::byte>& bytes) {
  HostArray array(number_of_weights(dtype), std::ssize(values));
  array.write(0, values);
  bytes.insert(bytes.end(), array.bytes().begin(), array.bytes().end());
}

}  // namespace gpuvet
