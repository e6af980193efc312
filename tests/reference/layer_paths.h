#pragma once

// The arithmetic of ggml's backends, on the host. It reads a layer's inputs through the problem's
// views, and knows nothing of how they were made.

#include <bit>
#include <cmath>
#include <numeric>

#include "model/gemm_problem.h"
#include "reference/layer/block_layout.h"

namespace gpuvet::test {

enum class ActivationBlocks {
  none,
  q8_0,
  q8_1,  // Unsigned codes times the quants, corrected with the f16 sum of the activations.
  q8_k,
  fp4,
};

enum class SumOrder { forwards, backwards, pairwise };

struct LayerPath {
  const char* name = "f32";
  Number inputs = Number::f32;  // TF32 has the precision of f16.
  ActivationBlocks blocks = ActivationBlocks::none;
  Number sums = Number::f32;
  SumOrder order = SumOrder::forwards;
  bool truncates = false;  // In conversions, as Vulkan allows. Additions round to nearest.
  Number output = Number::f32;

  bool applies_to(DType dtype) const {
    const std::int64_t block = weight_format_of(dtype).block_elements;
    switch (blocks) {
      case ActivationBlocks::none: return true;
      case ActivationBlocks::q8_k: return block == 256;
      case ActivationBlocks::fp4: return dtype == DType::mxfp4;
      default: return block > 1;
    }
  }
};

inline constexpr std::array<LayerPath, 12> legal_paths{{
    {},
    {.name = "truncated tf32", .inputs = Number::f16, .truncates = true},
    {.name = "bf16", .inputs = Number::bf16, .output = Number::bf16},
    {.name = "f16 forwards", .inputs = Number::f16, .sums = Number::f16},
    {.name = "f16 backwards",
     .inputs = Number::f16,
     .sums = Number::f16,
     .order = SumOrder::backwards,
     .truncates = true},
    {.name = "f16 pairwise",
     .inputs = Number::f16,
     .sums = Number::f16,
     .order = SumOrder::pairwise},
    {.name = "q8_0", .blocks = ActivationBlocks::q8_0},
    {.name = "q8_1", .blocks = ActivationBlocks::q8_1},
    {.name = "q8_1, f16 sums", .blocks = ActivationBlocks::q8_1, .sums = Number::f16},
    {.name = "q8_1, truncated to f16 sums",
     .blocks = ActivationBlocks::q8_1,
     .sums = Number::f16,
     .truncates = true},
    {.name = "q8_k", .blocks = ActivationBlocks::q8_k},
    {.name = "fp4", .blocks = ActivationBlocks::fp4},
}};

/// f16 overflows, and flushes subnormals to 0.
inline float narrowed(float value, Number number, bool truncates = false) {
  if (number == Number::f32) {
    return value;
  }
  const int dropped = number == Number::f16 ? 13 : 16;
  auto bits = std::bit_cast<std::uint32_t>(value);
  bits += truncates ? 0 : (1U << (dropped - 1)) - 1 + (bits >> dropped & 1);
  const auto rounded = std::bit_cast<float>(bits >> dropped << dropped);
  if (number == Number::f16 && std::abs(rounded) > 65'504) {
    return INFINITY;
  }
  return number == Number::f16 && std::abs(rounded) < 0x1p-14F ? 0 : rounded;
}

/// Replaces each activation by the value that the path multiplies.
inline void quantise_block(const LayerPath& path, std::span<float> block) {
  const float largest = std::abs(std::ranges::max(block, {}, [](float x) { return std::abs(x); }));
  if (largest == 0) {
    return;
  }
  const float scale = largest / 127;
  const float stored =
      path.blocks == ActivationBlocks::q8_k ? scale : narrowed(scale, Number::f16, path.truncates);
  const float unit = std::exp2(std::rint(std::log2(largest)) - 2);
  for (float& x : block) {
    const float spacing = unit * (std::abs(x) < 2 * unit ? 0.5F : std::abs(x) < 4 * unit ? 1 : 2);
    x = path.blocks == ActivationBlocks::fp4 ? std::rint(x / spacing) * spacing
                                             : std::round(x / scale) * stored;
  }
}

inline float add_up(const LayerPath& path, std::span<const float> terms) {
  const auto add = [&](float a, float b) { return narrowed(a + b, path.sums); };
  if (path.order == SumOrder::pairwise && terms.size() > 1) {
    return add(add_up(path, terms.first(terms.size() / 2)),
               add_up(path, terms.subspan(terms.size() / 2)));
  }
  return path.order == SumOrder::backwards
             ? std::accumulate(terms.rbegin(), terms.rend(), 0.0F, add)
             : std::accumulate(terms.begin(), terms.end(), 0.0F, add);
}

class EmulatedLayer {
 public:
  EmulatedLayer(const GemmProblem& problem, const std::vector<std::byte>& bytes,
                LayerPath path = {})
      : weights(decode_weights(problem.dtype, bytes)), problem_(problem), path_(path) {
    if (path.blocks != ActivationBlocks::q8_1) {
      return;
    }
    const BlockLayout& layout = layout_of(problem.dtype);
    const std::size_t block_bytes = weight_format_of(problem.dtype).block_bytes;
    for (std::size_t start = 0; start < bytes.size(); start += block_bytes) {
      const WeightBlock block = unpack_block(layout, std::span(bytes).subspan(start));
      for (int group = 0; group < layout.elements() / 32; ++group) {
        // q6_k has two groups to a block of activations, so it cannot use their sum.
        offsets_.push_back(layout.group_elements == 32 ? weight_of(layout, block, group, 0) : 0);
      }
    }
  }

  std::vector<float> run(const LayerInputs& inputs) const {
    const MatrixView b = problem_.view_b();
    const MatrixView d = problem_.view_d();
    std::vector<float> output;
    for (std::int64_t member = 0; member < d.batch; ++member) {
      for (std::int64_t column = 0; column < d.columns; ++column) {
        std::vector<float> given(b.rows);
        for (std::int64_t i = 0; i < b.rows; ++i) {
          given[i] = inputs.activations.at(b.index(member, i, column / (d.columns / b.columns)));
        }
        const std::vector<float> used = convert(given);
        const std::int64_t matrix = problem_.layer.experts > 0 ? inputs.expert_ids.at(column)
                                                               : member / problem_.layer.broadcast;
        for (std::int64_t row = 0; row < d.rows; ++row) {
          output.push_back(
              narrowed(add_up(path_, terms_of(matrix, row, given, used)), path_.output));
        }
      }
    }
    return output;
  }

  std::vector<float> weights;  // A test may plant a fault here.

 private:
  std::vector<float> convert(std::vector<float> column) const {
    const std::size_t size = path_.blocks == ActivationBlocks::q8_k ? 256 : 32;
    for (std::size_t i = 0; path_.blocks != ActivationBlocks::none && i < column.size();
         i += size) {
      quantise_block(path_, std::span(column).subspan(i, size));
    }
    for (float& x : column) {
      x = narrowed(x, path_.inputs, path_.truncates);
    }
    return column;
  }

  /// A term is one product, or the dot product of 32 with quantised activations.
  std::vector<float> terms_of(std::int64_t matrix, std::int64_t row,
                              const std::vector<float>& given,
                              const std::vector<float>& used) const {
    const MatrixView a = problem_.view_a();
    const std::int64_t size = path_.blocks == ActivationBlocks::none ? 1 : 32;
    std::vector<float> terms;
    for (std::int64_t first = 0; first < a.columns; first += size) {
      if (size == 1 && given[first] == 0) {
        continue;
      }
      const std::int64_t start = a.index(matrix, row, first);
      const float offset = offsets_.empty() ? 0 : offsets_[start / size];
      float dot = 0;
      float sum = 0;
      for (std::int64_t i = 0; i < size; ++i) {
        dot +=
            narrowed(weights[start + i] - offset, path_.inputs, path_.truncates) * used[first + i];
        sum += given[first + i];
      }
      terms.push_back(narrowed(dot + offset * narrowed(sum, Number::f16, path_.truncates),
                               path_.sums, path_.truncates));
    }
    return terms;
  }

  GemmProblem problem_;
  LayerPath path_;
  std::vector<float> offsets_;  // The weight of code 0, for every 32 weights.
};

}  // namespace gpuvet::test
