// The sizes come from the conditions by which ggml's backends choose a kernel. On Vulkan, each
// weight type has a shader for each n up to 8 and for each tile, compiled at first use. So only the
// topics about n sweep it, and the others reuse a few values. Most topics keep m a multiple of 16,
// so that a kernel that fails on other row counts does not hide their subject.

#include "conformance/layer/test_case/layer_topics.h"

#include <numeric>

#include "core/lists.h"

namespace gpuvet::conformance {
namespace {

using LayerTests = std::vector<LayerTestCase>;
using Sizes = std::vector<std::int64_t>;

/// A matrix-vector kernel, one for a few columns, and a matrix-matrix kernel with a partial tile.
const Sizes each_kind_of_n{1, 5, 33};

Sizes sizes_up_to(std::int64_t last, const Sizes& more) {
  Sizes sizes(last);
  std::iota(sizes.begin(), sizes.end(), 1);
  append_all(sizes, more);
  return sizes;
}

std::int64_t block_of(DType dtype) {
  return weight_format_of(dtype).block_elements;
}

/// Whole blocks that keep a row aligned, since an odd k takes other kernels.
std::int64_t aligned_tail(DType dtype) {
  return std::max<std::int64_t>(block_of(dtype), 32);
}

/// A layer for each combination of sizes.
LayerTests layer_grid(DType dtype, const Sizes& ms, const Sizes& ns, const Sizes& ks,
                      const LayerOptions& options = {}, std::int64_t batch = 1) {
  LayerTests tests;
  for (const std::int64_t k : ks) {
    for (const std::int64_t m : ms) {
      for (const std::int64_t n : ns) {
        tests.push_back({tight_layer(dtype, {m, n, k}, options, batch)});
      }
    }
  }
  return tests;
}

LayerTests each_changed(LayerTests tests, const std::function<void(LayerTestCase&)>& change) {
  std::ranges::for_each(tests, change);
  return tests;
}

LayerTests with_reals(const LayerTests& tests) {
  return each_changed(tests, [](LayerTestCase& test) { test.values = LayerValues::reals; });
}

/// OpenCL's kernels for Adreno start at 512 rows of 512 weights.
LayerTests basic_layers(DType dtype) {
  return concat(layer_grid(dtype, {128}, {1, 64}, {256}), layer_grid(dtype, {512}, {1, 33}, {512}));
}

/// Matrix-vector kernels are compiled for each n up to 8, and the CPU's repacked kernels take 4
/// columns at a time. CUDA's kernels for floats end at 16. BLAS, OpenCL and SYCL switch at 32, and
/// Vulkan changes its tile after 32 and 64. CUDA's quantised tiles are multiples of 8 up to 128,
/// and give way to the vendor's BLAS at 64, 128 or 256. llama.cpp's default batch is 512.
LayerTests batch_size_layers(DType dtype) {
  const Sizes ns = sizes_up_to(9, {16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 96, 128, 129, 256, 257});
  return concat(layer_grid(dtype, {128}, ns, {256}), layer_grid(dtype, {72}, {512}, {256}));
}

/// CPUs repack, and llamafile tiles, only multiples of 4, 8 or 16 rows. GPUs' tiles have 32, 64 or
/// 128 rows, and a partial tile takes a kernel with bounds checks.
LayerTests row_count_layers(DType dtype) {
  const Sizes ms{1, 2, 3, 4, 7, 8, 12, 16, 24, 31, 32, 33, 63, 64, 65, 127, 129};
  return concat(layer_grid(dtype, ms, each_kind_of_n, {256}),
                layer_grid(dtype, {129, 257}, {65}, {256}));
}

/// Kernels take up to 512 weights of a row at a time, so most of these lengths leave a tail.
LayerTests row_length_layers(DType dtype) {
  const Sizes ks = block_of(dtype) == 1
                       ? Sizes{1, 2, 3, 7, 8, 31, 33, 64, 65, 80, 130, 255, 257, 1026}
                   : block_of(dtype) == 32 ? Sizes{32, 64, 96, 128, 160, 224, 288, 480, 544, 1056}
                                           : Sizes{512, 768, 1280};
  return concat(layer_grid(dtype, {48}, each_kind_of_n, ks),
                layer_grid(dtype, {72}, {65}, {256 + block_of(dtype)}));
}

/// With few tiles, Vulkan splits a k of 2048 or more among workgroups, and CUDA's stream-k splits
/// it among multiprocessors. Vulkan quantises one token's activations only above 2048 or 4096.
LayerTests long_row_layers(DType dtype) {
  const std::int64_t tail = aligned_tail(dtype);
  return concat(layer_grid(dtype, {16}, {1, 5}, {2048, 4096 + tail}),
                layer_grid(dtype, {32}, {32}, {2048}),
                layer_grid(dtype, {64}, {64}, {2304 + tail}));
}

/// Rows of longer rows, as in a key-value cache that is partly full. CUDA's quantised kernels read
/// 512 weights at a time, so a shorter row would let them read the padding.
LayerTests padded_layers(DType dtype) {
  const auto padded = [&](std::int64_t weights, std::int64_t activations) {
    return each_changed(concat(layer_grid(dtype, {48}, each_kind_of_n, {512}),
                               layer_grid(dtype, {16}, {1}, {512}, {.broadcast = 2}, 4)),
                        [=](LayerTestCase& test) {
                          test.problem.a.ld += weights;
                          test.problem.b.ld += activations;
                          test.problem = with_tight_strides(test.problem);
                        });
  };
  // llama.cpp has no key-value cache in these types, and CUDA cannot convert a view of them.
  const bool has_no_views = block_of(dtype) > 32 || dtype == DType::mxfp4;
  return has_no_views ? padded(0, 32) : concat(padded(256, 256), padded(256, 0), padded(0, 32));
}

/// The first rows of each head, in a key-value cache that keeps a head's rows together. ggml.h says
/// that every operation takes strides into account.
LayerTests batch_stride_layers(DType dtype) {
  return each_changed(layer_grid(dtype, {32}, each_kind_of_n, {512}, {.broadcast = 2}, 4),
                      [](LayerTestCase& test) { test.problem.a.batch_stride *= 2; });
}

LayerTests transposed_layers(DType dtype) {
  const auto transposed = [&](Transpose a, Transpose b) {
    return each_changed(layer_grid(dtype, {48}, each_kind_of_n, {256}), [=](LayerTestCase& test) {
      test.problem.transpose_a = a;
      test.problem.transpose_b = b;
      test.problem = with_storage(test.problem);
    });
  };
  LayerTests tests = transposed(Transpose::yes, Transpose::yes);
  if (block_of(dtype) == 1) {  // Blocks cannot be transposed.
    append_all(tests, transposed(Transpose::no, Transpose::no));
    append_all(tests, transposed(Transpose::no, Transpose::yes));
  }
  return tests;
}

/// Attention's queries and keys: each token's heads are adjacent, so the batch is interleaved.
LayerTests permuted_layers(DType dtype) {
  const std::int64_t k = std::max<std::int64_t>(128, block_of(dtype));
  return each_changed(concat(layer_grid(dtype, {32}, each_kind_of_n, {k}, {}, 3),
                             layer_grid(dtype, {64}, each_kind_of_n, {k}, {.broadcast = 4}, 8)),
                      [=](LayerTestCase& test) {
                        GemmProblem& p = test.problem;
                        p.a = {.ld = k * p.view_a().batch, .batch_stride = k};
                        p.b = {.ld = k * p.batch, .batch_stride = k};
                      });
}

LayerTests batched_layers(DType dtype) {
  const auto heads = [&](std::int64_t batch, const LayerOptions& options) {
    return layer_grid(dtype, {32}, each_kind_of_n, {256}, options, batch);
  };
  return concat(heads(3, {}), heads(8, {.broadcast = 4}), heads(6, {.sequences = 2}),
                heads(8, {.broadcast = 2, .sequences = 2}),
                heads(4, {.broadcast = 4, .sequences = 2}));
}

/// Matrix-vector kernels take up to 8 tokens. AMD's GPUs change kernels at 64 experts.
LayerTests expert_layers(DType dtype) {
  return concat(
      layer_grid(dtype, {64}, {1, 2, 8, 9, 33, 129}, {256}, {.experts = 4, .experts_used = 2}),
      layer_grid(dtype, {72}, {1, 65}, {256}, {.experts = 2}),
      layer_grid(dtype, {32}, each_kind_of_n, {256 + aligned_tail(dtype)},
                 {.experts = 8, .experts_used = 4, .input_per_expert = true}),
      layer_grid(dtype, {8}, {1, 33}, {256}, {.experts = 72, .experts_used = 8}));
}

LayerTests placed_layers(DType dtype, WeightPlacement placement) {
  if (placement == WeightPlacement::split) {  // Each of many devices gets whole tiles of rows.
    return layer_grid(dtype, {4112}, each_kind_of_n, {256}, {.placement = placement});
  }
  return concat(layer_grid(dtype, {64}, each_kind_of_n, {256}, {.placement = placement}),
                layer_grid(dtype, {32}, {1, 33}, {256},
                           {.experts = 4, .experts_used = 2, .placement = placement}));
}

LayerTests f32_accumulation_layers(DType dtype) {
  const LayerTests tests = layer_grid(dtype, {64}, {1, 64}, {512}, {.f32_accumulation = true});
  return concat(tests, with_reals(tests));
}

LayerTests repeated_layers(DType dtype) {
  return each_changed(
      concat(layer_grid(dtype, {32}, each_kind_of_n, {256}),
             layer_grid(dtype, {32}, {1, 33}, {256}, {.experts = 4, .experts_used = 2})),
      [](LayerTestCase& test) { test.is_repeated = true; });
}

LayerTests precision_layers(DType dtype) {
  return with_reals(layer_grid(dtype, {64}, {1, 8, 64}, {256, 1024}));
}

/// CUDA's kernels for floats and experts end at 128 tokens above 1024 rows, and otherwise at 512.
LayerTests every_batch_size_layers(DType dtype) {
  const LayerOptions experts{.experts = 8, .experts_used = 2};
  return concat(layer_grid(dtype, {128}, sizes_up_to(160, {255, 511, 512, 513, 2049}), {256}),
                layer_grid(dtype, {64}, sizes_up_to(40, {64, 65, 512, 513}), {256}, experts),
                layer_grid(dtype, {1088}, {128, 129}, {256}, experts));
}

/// A vocabulary has more rows than a Vulkan dispatch is promised workgroups in one dimension.
LayerTests every_row_count_layers(DType dtype) {
  return concat(layer_grid(dtype, sizes_up_to(72, {1023, 1025}), each_kind_of_n, {256}),
                layer_grid(dtype, {131'080}, {1, 9}, {256}));
}

LayerTests model_layers(DType dtype) {
  const LayerTests tests =
      concat(layer_grid(dtype, {4096}, {1, 8, 128}, {4096}),
             layer_grid(dtype, {1024}, {512}, {4096}), layer_grid(dtype, {1024}, {1, 33}, {14336}),
             layer_grid(dtype, {768}, {1, 128}, {2048}, {.experts = 16, .experts_used = 4}));
  return concat(tests, with_reals(tests));
}

}  // namespace

std::vector<LayerTopic> layer_topics(Tier tier) {
  const auto placed = [](WeightPlacement placement) {
    return [=](DType dtype) { return placed_layers(dtype, placement); };
  };
  std::vector<LayerTopic> topics{{"basic", basic_layers},
                                 {"batch_sizes", batch_size_layers},
                                 {"row_counts", row_count_layers},
                                 {"row_lengths", row_length_layers},
                                 {"long_rows", long_row_layers},
                                 {"padded", padded_layers},
                                 {"batch_strides", batch_stride_layers},
                                 {"transposed", transposed_layers},
                                 {"permuted", permuted_layers},
                                 {"batches", batched_layers},
                                 {"experts", expert_layers},
                                 {"plain_buffer", placed(WeightPlacement::plain)},
                                 {"pinned_buffer", placed(WeightPlacement::pinned_host)},
                                 {"split_buffer", placed(WeightPlacement::split)},
                                 {"f32_accumulation", f32_accumulation_layers},
                                 {"repeated", repeated_layers},
                                 {"precision", precision_layers}};
  if (tier == Tier::full) {
    append_all(topics, {{"every_batch_size", every_batch_size_layers},
                        {"every_row_count", every_row_count_layers},
                        {"models", model_layers}});
  }
  return topics;
}

}  // namespace gpuvet::conformance
