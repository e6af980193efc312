#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/shapes_file/shapes_file.h"
#include "model/workload/gguf/layers.h"
#include "model/workload/workload_size.h"
#include "tests/support/programs.h"
#include "tests/workloads/gguf_file.h"

namespace gpuvet::test {
namespace {

UserWorkload workload_of_gguf(const GgufFile& file, const ModelOptions& options = {{3}}) {
  UserWorkload workload = gguf::workload_of(gguf::parse_header(file.header()), options);
  EXPECT_EQ(parse_shapes_file(format_shapes_file(workload)), workload);
  return workload;
}

std::string rows_of_gguf(const GgufFile& file) {
  const UserWorkload workload = workload_of_gguf(file);
  std::string text;
  for (const WorkloadRow& row : workload.rows) {
    text += fmt::format("{}: {} {}\n", row.name, row.count, row.problem);
  }
  for (const UncoveredCalls& calls : workload.uncovered) {
    text += fmt::format("{}: {} such as {}\n", calls.reason, calls.count, calls.example);
  }
  return text;
}

std::string notes_of_gguf(const GgufFile& file, const ModelOptions& options = {}) {
  return fmt::to_string(fmt::join(workload_of_gguf(file, options).notes, "\n"));
}

std::string refusal_of_gguf(const GgufFile& file, const ModelOptions& options = {}) {
  return usage_error_of([&] { workload_of_gguf(file, options); });
}

GgufFile with_one_layer(const std::string& architecture = "llama") {
  return GgufFile(architecture).tensor("blk.0.attn_q.weight", {32, 8});
}

constexpr const char* the_one_layer = "attn q: 1 f32w_col_TN_8x3x32\n";

TEST(GgufLayers, CountsEachMatrixInItsOwnType) {
  GgufFile file("llama");
  file.tensor("output.weight", {256, 1000}, gguf_q6_k)
      .tensor("token_embd.weight", {256, 1000}, gguf_q4_k);
  for (const std::string block : {"blk.0.", "blk.1.", "blk.2."}) {
    file.tensor(block + "attn_norm.weight", {256})
        .tensor(block + "attn_q.weight", {256, 256}, gguf_q4_k)
        .tensor(block + "attn_q.bias", {256})
        .tensor(block + "attn_output.weight", {256, 256}, gguf_q4_k)
        .tensor(block + "ffn_down.weight", {512, 256}, block == "blk.1." ? gguf_q6_k : gguf_q4_k);
  }
  EXPECT_EQ(rows_of_gguf(file),
            "attn q, attn o: 6 q4_k_col_TN_256x3x256\n"
            "ffn down: 2 q4_k_col_TN_256x3x512\n"
            "ffn down: 1 q6_k_col_TN_256x3x512\n"
            "lm head: 1 q6_k_col_TN_1000x3x256\n");
}

TEST(GgufLayers, TheEmbeddingIsTheHeadOnlyIfTheModelPredictsTokens) {
  const GgufFile tied = with_one_layer().tensor("token_embd.weight", {32, 50}, gguf_q8_0);
  EXPECT_EQ(rows_of_gguf(tied), std::string(the_one_layer) + "lm head: 1 q8_0_col_TN_50x3x32\n");
  EXPECT_EQ(rows_of_gguf(GgufFile(tied).value("llama.attention.causal", 7, little_endian(0, 1))),
            the_one_layer);
  EXPECT_EQ(rows_of_gguf(GgufFile(tied).number("llama.pooling_type", 1)), the_one_layer);
  EXPECT_EQ(rows_of_gguf(with_one_layer("t5encoder").tensor("output.weight", {32, 50})),
            the_one_layer);
}

TEST(GgufLayers, EachTokenChoosesItsExperts) {
  const auto model = [](const std::string& architecture) {
    return GgufFile(architecture)
        .number(architecture + ".expert_count", 16)
        .number(architecture + ".expert_used_count", 4)
        .tensor("blk.0.ffn_gate_inp.weight", {64, 16})
        .tensor("blk.0.ffn_gate_exps.weight", {64, 32, 16}, gguf_mxfp4)
        .tensor("blk.0.ffn_up_exps.weight", {64, 32, 16}, gguf_mxfp4)
        .tensor("blk.0.ffn_up_exps.bias", {32, 16})
        .tensor("blk.0.ffn_down_exps.weight", {32, 64, 16}, gguf_mxfp4)
        .tensor("blk.0.ffn_gate_inp_shexp.weight", {64})
        .tensor("blk.0.ffn_up_shexp.weight", {64, 96}, gguf_q8_0);
  };
  EXPECT_EQ(rows_of_gguf(model("qwen2moe")),
            "router: 1 f32w_col_TN_16x3x64\n"
            "expert gate, expert up: 2 mxfp4_col_TN_32x3x64_experts16_used4\n"
            "expert down: 1 mxfp4_col_TN_64x3x32_experts16_used4_expertinputs\n"
            "shared router: 1 f32w_col_TN_1x3x64\n"
            "shared up: 1 q8_0_col_TN_96x3x64\n");
  EXPECT_TRUE(contains(rows_of_gguf(model("llama4")), "32x3x64_experts16_used4_expertinputs\n"));
}

TEST(GgufLayers, LatentAttentionHasAMatrixForEachHead) {
  EXPECT_EQ(rows_of_gguf(GgufFile("deepseek2")
                             .tensor("blk.0.attn_kv_a_mqa.weight", {256, 576}, gguf_q4_k)
                             .tensor("blk.0.attn_k_b.weight", {128, 512, 16}, gguf_q8_0)
                             .tensor("blk.0.attn_v_b.weight", {512, 128, 16}, gguf_q4_k)),
            "attn kv_a: 1 q4_k_col_TN_576x3x256\n"
            "attn k_b: 1 q8_0_col_TN_512x3x128_batch16\n"
            "attn v_b: 1 q4_k_col_TN_128x3x512_batch16\n");
}

TEST(GgufLayers, Gemma3nHasLayersOutsideItsBlocks) {
  EXPECT_EQ(rows_of_gguf(GgufFile("gemma3n")
                             .tensor("altup_proj.weight", {32, 32, 3})
                             .tensor("per_layer_model_proj.weight", {32, 64})),
            "altup_proj: 1 f32w_col_TN_32x3x32_batch3\n"
            "per_layer_model_proj: 1 f32w_col_TN_64x3x32\n");
}

TEST(GgufLayers, ReadsOllamasNumberForMxfp4) {
  EXPECT_EQ(rows_of_gguf(GgufFile("gptoss").tensor("blk.0.attn_out.weight", {32, 8}, 4)),
            "attn o: 1 mxfp4_col_TN_8x3x32\n");
}

TEST(GgufLayers, LeavesOutWhatIsNotMultiplied) {
  for (const char* name :
       {"position_embd.weight", "token_types.weight", "per_layer_token_embd.weight",
        "blk.0.attn_q_norm.weight", "blk.0.ssm_conv1d.weight", "blk.0.ssm_conv1d_q.weight",
        "blk.0.shortconv.conv.weight", "blk.0.ssm_a", "blk.0.time_mix_first.weight",
        "blk.0.time_mix_lerp_fused.weight", "enc.blk.0.attn_rel_b.weight"}) {
    EXPECT_EQ(rows_of_gguf(with_one_layer().tensor(name, {4, 64})), the_one_layer) << name;
  }
  // The last block uses the keys and values of an earlier one.
  EXPECT_EQ(rows_of_gguf(GgufFile("gemma3n")
                             .number("gemma3n.block_count", 2)
                             .real("gemma3n.attention.shared_kv_layers", 1)
                             .tensor("blk.0.attn_k.weight", {32, 8})
                             .tensor("blk.1.attn_k.weight", {32, 8})),
            "attn k: 1 f32w_col_TN_8x3x32\n");
}

TEST(GgufLayers, SaysWhichMatricesItLeavesOut) {
  const GgufFile model =
      with_one_layer().number("llama.block_count", 2).number("llama.nextn_predict_layers", 1);
  for (const auto& [name, note] : {std::pair{"v.blk.0.attn_q.weight", "vision"},
                                   {"mm.0.weight", "vision"},
                                   {"cls.weight", "task head"},
                                   {"blk.1.attn_q.weight", "multi-token"}}) {
    const GgufFile file = GgufFile(model).tensor(name, {32, 8});
    EXPECT_EQ(rows_of_gguf(file), the_one_layer) << name;
    EXPECT_TRUE(contains(notes_of_gguf(file), note));
    EXPECT_FALSE(contains(notes_of_gguf(model), note));
  }
}

TEST(GgufLayers, DoesNotGuessTheUseOfATensor) {
  for (const auto& [name, sizes] : std::vector<std::pair<std::string, std::vector<std::uint64_t>>>{
           {"blk.0.novel.weight", {32, 8, 2}},
           {"blk.0.ffn_up_exps.weight", {32, 8, 4}},  // The header has no expert_used_count.
           {"blk.0.ffn_up.3.weight", {32, 8}},
           {"blk.0.novel", {32, 8}},
           {"novel.weight", {32, 8}}}) {
    EXPECT_TRUE(rows_of_gguf(with_one_layer().number("llama.expert_count", 4).tensor(name, sizes))
                    .starts_with(std::string(the_one_layer) + "tensors whose use gpuvet does not"))
        << name;
  }
}

TEST(GgufLayers, ATypeThatGpuvetLacksIsUncovered) {
  const GgufFile file = with_one_layer().tensor("blk.0.ffn_up.weight", {256, 3}, gguf_q2_k);
  EXPECT_EQ(summarize_workload(workload_of_gguf(file, {{1, 4}})),
            "2 rows in 2 parts, for 2 calls\n"
            "gpuvet cannot make 2 more calls, with 75.0% of the FLOPs: weights in q2_k\n");
  EXPECT_TRUE(contains(refusal_of_gguf(GgufFile("llama")
                                           .tensor("blk.0.ffn_up.weight", {256, 3}, gguf_q2_k)
                                           .tensor("output.weight", {256, 3}, 999)),
                       "none of its layers, which are: weights in q2_k; weights in ggml type 999"));
}

TEST(GgufLayers, TheDefaultTokensEndAtAMicroBatch) {
  EXPECT_EQ(workload_of_gguf(with_one_layer(), {}).rows.back().part, "512 tokens");
  EXPECT_FALSE(contains(notes_of_gguf(with_one_layer()), "--ubatch-size"));
  EXPECT_TRUE(contains(notes_of_gguf(with_one_layer(), {{2048}}), "--ubatch-size"));
}

TEST(GgufLayers, NamesStayText) {
  const UserWorkload workload =
      workload_of_gguf(GgufFile("llama").tensor("blk.0.=A1\x1b[2J\n\xff.weight", {32, 8}));
  EXPECT_EQ(workload.rows.front().name.find_first_of("\x1b\n\xff"), std::string::npos);
  EXPECT_TRUE(contains(format_shapes_file(workload), "'=A1"));
}

TEST(GgufLayers, RefusesWhatIsNotOneModel) {
  EXPECT_EQ(refusal_of_gguf(with_one_layer(), {{}, 1}), "");
  EXPECT_TRUE(contains(refusal_of_gguf(with_one_layer(), {{}, 2}), "--tensor-parallel does not"));
  for (const auto& [file, message] : std::vector<std::pair<GgufFile, std::string>>{
           {GgufFile("llama"), "no weight matrix"},
           {with_one_layer("clip"), "multimodal projector"},
           {with_one_layer().text("general.type", "adapter"), "an adapter"},
           {with_one_layer().tensor("blk.0.attn_q.weight", {32, 8}), "two tensors called"},
           {with_one_layer().tensor("output.weight", {32, 8}, gguf_q4_k),
            "'output.weight' is not a valid layer: q4_k has blocks of 256"}}) {
    EXPECT_TRUE(contains(refusal_of_gguf(file), message));
  }
}

}  // namespace
}  // namespace gpuvet::test
