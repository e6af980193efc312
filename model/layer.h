#pragma once

// A linear layer as llama.cpp runs it: weights, which are often quantised, times f32 activations.
// It is a GemmProblem with a weight type, in column-major TN form. A is m rows of k weights, B has
// a column of k activations for each of n tokens, and the output is f32.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "model/dtype.h"

namespace gpuvet {

/// A row of weights is stored as whole blocks. A floating-point type has blocks of one element.
struct WeightFormat {
  DType dtype;
  int ggml_type;  // Its number in ggml's API and in GGUF files.
  std::int64_t block_elements;
  std::int64_t block_bytes;

  bool is_quantised() const { return block_elements > 1; }
  /// Precondition: `elements` is a multiple of block_elements.
  std::int64_t bytes_of(std::int64_t elements) const {
    return elements / block_elements * block_bytes;
  }
};

inline constexpr std::array<WeightFormat, 11> weight_formats{{{DType::f32_weights, 0, 1, 4},
                                                              {DType::f16_weights, 1, 1, 2},
                                                              {DType::bf16_weights, 30, 1, 2},
                                                              {DType::q4_0, 2, 32, 18},
                                                              {DType::q5_0, 6, 32, 22},
                                                              {DType::q5_1, 7, 32, 24},
                                                              {DType::q8_0, 8, 32, 34},
                                                              {DType::q4_k, 12, 256, 144},
                                                              {DType::q5_k, 13, 256, 176},
                                                              {DType::q6_k, 14, 256, 210},
                                                              {DType::mxfp4, 39, 32, 17}}};

/// Precondition: is_weight_type(dtype).
const WeightFormat& weight_format_of(DType dtype);

/// Returns f16w for f16, and likewise for f32 and bf16. Any other type is returned as it is.
DType as_weight_type(DType dtype);

/// Where a layer's weights are.
enum class WeightPlacement {
  preferred,    // Where llama.cpp puts them. On a CPU, that may be a buffer that repacks them.
  plain,        // In the device's ordinary memory, as a key-value cache is.
  pinned_host,  // In pinned host memory, from which each call copies them to the device.
  split,        // Split by rows over all the devices of the backend.
};

/// What a layer has beyond a GEMM's shape and storage.
struct LayerOptions {
  /// With experts, A is this many matrices, and each token chooses `experts_used` of them by id.
  /// Column token * experts_used + i of the output then comes from the token's i-th choice.
  std::int64_t experts = 0;
  std::int64_t experts_used = 1;
  /// True if B has a column for each column of the output, rather than one for each token.
  bool input_per_expert = false;
  /// Matrix i of a batch uses matrix i / broadcast of A, as in grouped-query attention.
  std::int64_t broadcast = 1;
  /// The batch is this many equal parts, which ggml gets as a fourth dimension.
  std::int64_t sequences = 1;
  WeightPlacement placement = WeightPlacement::preferred;
  bool f32_accumulation = false;  // GGML_PREC_F32.

  bool operator==(const LayerOptions&) const = default;
};

/// A layer's inputs on the host.
struct LayerInputs {
  std::vector<std::byte> weights;        // The blocks of view_a(), with its padding.
  std::vector<float> activations;        // view_b(), with its padding.
  std::vector<std::int32_t> expert_ids;  // One for each column of the output; none without experts.
};

struct GemmProblem;
struct Shape;

/// A layer with no padding and no transposed view.
GemmProblem tight_layer(DType dtype, const Shape& shape, const LayerOptions& options = {},
                        std::int64_t batch = 1);

/// Says why a target that runs only layers, or only GEMMs, cannot run the other kind, and what to
/// do about it.
std::string why_unsuited(const GemmProblem& problem);

/// The part of validate() that concerns layers. Throws std::invalid_argument.
void validate_layer(const GemmProblem& problem);

}  // namespace gpuvet
