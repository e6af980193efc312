// Reads files that llama.cpp's own tools wrote.

#include <fmt/format.h>

#include "model/shapes_file/shapes_file.h"
#include "model/workload/read_workload.h"
#include "tests/ggml/real_ggml.h"
#include "tests/workloads/gguf_file.h"

namespace gpuvet::test {
namespace {

class RealGguf : public WithRealStacks {
 protected:
  /// Writes f32.gguf, a mixture of experts with one block.
  void write_model() const {
    GgufFile file("llama");
    file.number("llama.context_length", 64)
        .number("llama.embedding_length", 256)
        .number("llama.feed_forward_length", 256)
        .number("llama.block_count", 1)
        .number("llama.expert_count", 4)
        .number("llama.expert_used_count", 2)
        .number("llama.attention.head_count", 4)
        .real("llama.attention.layer_norm_rms_epsilon", 1e-5F)
        .tensor("token_embd.weight", {256, 16})
        .tensor("blk.0.attn_norm.weight", {256})
        .tensor("blk.0.attn_v.weight", {256, 32})
        .tensor("blk.0.ffn_gate_inp.weight", {256, 4})
        .tensor("blk.0.ffn_up_exps.weight", {256, 8, 4})
        .tensor("output.weight", {256, 16});
    write_file_atomically(path("f32.gguf"), file.with_zero_weights());
  }

  void run_tool(const std::string& command) const {
    const Output output =
        run(fmt::format("GGML_DISABLE_VULKAN=1 {}/bin/{}", llama_cpp().string(), command));
    ASSERT_EQ(output.code, 0) << command << '\n' << output.err;
  }

  std::string shapes_of(const std::string& name) const {
    return format_shapes_file(read_workload(path(name), {{1}}));
  }
};

TEST_F(RealGguf, EachTypeHasTheNameThatLlamaQuantizeGivesIt) {
  write_model();
  const auto with_head_in = [&](const std::string& type) {
    run_tool(fmt::format("llama-quantize --output-tensor-type {} f32.gguf q.gguf Q8_0 1", type));
    return shapes_of("q.gguf");
  };
  for (const std::string type : {"f32", "f16", "bf16"}) {
    EXPECT_TRUE(contains(with_head_in(type), "lm head,1,1 token,16,1,256," + type + "w,T"));
  }
  for (const std::string type : {"q4_0", "q5_0", "q5_1", "q8_0", "q4_k", "q5_k", "q6_k", "mxfp4"}) {
    EXPECT_TRUE(contains(with_head_in(type), "lm head,1,1 token,16,1,256," + type + ",T"));
  }
  for (const std::string type : {"q4_1", "q2_k", "q3_k", "iq4_nl", "iq4_xs", "tq1_0", "tq2_0"}) {
    EXPECT_TRUE(contains(with_head_in(type), "weights in " + type + ",8192\n"));
  }
}

TEST_F(RealGguf, ASplitModelHasTheLayersOfTheWholeOne) {
  write_model();
  run_tool("llama-quantize f32.gguf whole.gguf Q8_0 1");
  EXPECT_TRUE(contains(shapes_of("whole.gguf"), "expert up,1,1 token,8,1,256,q8_0,T,4,2\n"));
  run_tool("llama-gguf-split --split-max-tensors 2 whole.gguf part");
  EXPECT_EQ(shapes_of("part-00002-of-00003.gguf"), shapes_of("whole.gguf"));
  run_tool("llama-gguf-split --no-tensor-first-split whole.gguf bare");
  EXPECT_EQ(shapes_of("bare-00001-of-00002.gguf"), shapes_of("whole.gguf"));
}

}  // namespace
}  // namespace gpuvet::test
