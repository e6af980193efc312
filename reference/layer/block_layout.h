#pragma once

// How each of ggml's quantised formats stores a block. In all of them,
//   weight = (scale * group's scale) * level of its code ± minimum * group's minimum.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "model/layer.h"

namespace gpuvet {

/// Some bits of each of `count` integers. The first `run` integers lie in consecutive bytes, the
/// next `run` above them in the same bytes, and so on until those bytes are full.
struct BitField {
  int byte;
  int width;
  int count;
  int run;
  int low_bit = 0;  // Where the bits belong in the integer.
  int first = 0;    // The index of the first integer.
  int shift = 0;    // The lowest bit that the field uses in a byte.
};

enum class ScaleFormat { f16, power_of_two };

struct BlockLayout {
  DType dtype;
  ScaleFormat scale_format = ScaleFormat::f16;
  int scale_byte = 0;
  int minimum_byte = 0;  // Of an f16. 0 if the format has no minimum.
  int group_elements = 32;
  int largest_group_scale = 1;
  bool has_signed_group_scales = false;
  std::vector<int> levels;  // The integer that each code stands for.
  std::vector<BitField> codes;
  std::vector<BitField> group_scales;    // If there are none, they are 1.
  std::vector<BitField> group_minimums;  // With these, the minimum is subtracted.

  int elements() const { return static_cast<int>(weight_format_of(dtype).block_elements); }
  int groups() const { return elements() / group_elements; }
  bool has_minimum() const { return minimum_byte > 0; }
  /// The codes that a model can hold, from the lowest level to the highest.
  std::vector<int> codes_by_level() const;
};

/// Precondition: the type is quantised.
const BlockLayout& layout_of(DType dtype);

/// A block's fields, unpacked.
struct WeightBlock {
  float scale = 1;
  float minimum = 0;
  std::array<int, 16> group_scales{};
  std::array<int, 16> group_minimums{};
  std::array<int, 256> codes{};
};

WeightBlock unpack_block(const BlockLayout& layout, std::span<const std::byte> bytes);

/// Appends the block to `bytes`. Rounds its scale and minimum to their formats.
void pack_block(const BlockLayout& layout, const WeightBlock& block, std::vector<std::byte>& bytes);

/// The weight that `code` stands for in one group of the block.
float weight_of(const BlockLayout& layout, const WeightBlock& block, int group, int code);

/// Decodes whole blocks of any weight type.
std::vector<float> decode_weights(DType dtype, std::span<const std::byte> bytes);

/// Appends the values to `bytes`, rounded. Precondition: the type is f32w, f16w or bf16w.
void pack_floats(DType dtype, std::span<const double> values, std::vector<std::byte>& bytes);

}  // namespace gpuvet
