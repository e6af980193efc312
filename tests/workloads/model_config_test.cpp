#include "model/workload/models/model_config.h"

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/problem_id.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

constexpr const char* llama_8b = R"("model_type": "llama", "intermediate_size": 14336,
    "num_key_value_heads": 8, "vocab_size": 128256, "torch_dtype": "bfloat16")";
constexpr const char* mixtral_8x7b = R"("model_type": "mixtral", "dtype": "bfloat16")";

/// `fields` are those of a config.json, without the braces.
UserWorkload model_with(const std::string& fields, const ModelOptions& options = {{1}}) {
  return parse_model_config("{" + fields + "}", options);
}

std::string rows_of_model(const std::string& fields, const ModelOptions& options = {{1}}) {
  std::string text;
  for (const WorkloadRow& row : model_with(fields, options).rows) {
    text += fmt::format("{}: {} {}\n", row.name, row.count, row.problem);
  }
  return text;
}

std::string error_of_model(const std::string& fields, const ModelOptions& options = {}) {
  return usage_error_of([&] { model_with(fields, options); });
}

/// The weights that a workload multiplies, in billions. With `each_token`, counts every use.
double billions_of_weights(const UserWorkload& workload, bool each_token = false) {
  double weights = 0;
  for (const WorkloadRow& row : workload.rows) {
    const Shape shape = parse_problem(row.problem).shape;
    weights += static_cast<double>(row.count * shape.m * shape.k * (each_token ? shape.n : 1));
  }
  return weights / 1e9;
}

TEST(ModelConfig, GivesTheCallsOfPyTorchsLinearLayers) {
  EXPECT_EQ(rows_of_model(llama_8b, {{32}}),
            "attn q, attn o: 64 bf16_col_TN_4096x32x4096\n"
            "attn k, attn v: 64 bf16_col_TN_1024x32x4096\n"
            "ffn gate, ffn up: 64 bf16_col_TN_14336x32x4096\n"
            "ffn down: 32 bf16_col_TN_4096x32x14336\n"
            "lm head: 1 bf16_col_TN_128256x32x4096\n");
  // GPT-2 does not read intermediate_size.
  EXPECT_EQ(rows_of_model(R"("model_type": "gpt2", "n_layer": 6, "n_inner": null,
                             "intermediate_size": 99)",
                          {{5}}),
            "attn qkv: 6 f32_col_NN_2304x5x768\n"
            "attn o: 6 f32_col_NN_768x5x768\n"
            "ffn up: 6 f32_col_NN_3072x5x768\n"
            "ffn down: 6 f32_col_NN_768x5x3072\n"
            "lm head: 1 f32_col_TN_50257x5x768\n");
  const UserWorkload by_default = model_with(llama_8b, {});
  EXPECT_EQ(by_default.rows.front().part, "1 token");
  EXPECT_EQ(by_default.rows.back().part, "2048 tokens");
}

TEST(ModelConfig, WellKnownModelsHaveTheirPublishedNumbersOfParameters) {
  struct Model {
    const char* name;
    double billions;
    double embeddings;  // Those that the lm head does not share.
    std::string fields;
  };
  for (const Model& model : std::vector<Model>{
           {"Llama 3.1 8B", 8.03, 128256 * 4096, llama_8b},
           {"Mistral 7B", 7.24, 32000 * 4096, R"("model_type": "mistral")"},
           {"Qwen2.5 7B", 7.61, 152064 * 3584,
            R"("model_type": "qwen2", "hidden_size": 3584, "intermediate_size": 18944,
               "num_hidden_layers": 28, "num_attention_heads": 28, "num_key_value_heads": 4,
               "vocab_size": 152064)"},
           {"Qwen3 4B", 4.02, 0,
            R"("model_type": "qwen3", "hidden_size": 2560, "intermediate_size": 9728,
               "num_hidden_layers": 36, "num_key_value_heads": 8)"},
           {"Gemma 7B", 8.54, 0, R"("model_type": "gemma")"},
           {"Gemma 2 2B", 2.61, 0, R"("model_type": "gemma2")"},
           {"Gemma 3 4B's text model", 3.88, 0,
            R"("model_type": "gemma3", "text_config": {"hidden_size": 2560,
               "intermediate_size": 10240, "num_hidden_layers": 34})"},
           {"Phi-1.5", 1.418, 51200 * 2048, R"("model_type": "phi")"},
           {"Phi-3 mini", 3.82, 32064 * 3072, R"("model_type": "phi3")"},
           {"GPT-2", 0.1244, 1024 * 768, R"("model_type": "gpt2")"},
           {"GPT-NeoX 20B", 20.55, 50432 * 6144, R"("model_type": "gpt_neox")"},
           {"OPT 350M", 0.331, 2050 * 1024,
            R"("model_type": "opt", "hidden_size": 1024, "ffn_dim": 4096, "num_hidden_layers": 24,
               "num_attention_heads": 16, "word_embed_proj_dim": 512)"},
           {"Falcon 7B", 6.92, 0, R"("model_type": "falcon")"},
           {"BERT base", 0.1095, (30522 + 512 + 768) * 768, R"("model_type": "bert")"},
           {"Mixtral 8x7B", 46.7, 32000 * 4096, mixtral_8x7b},
           {"Qwen1.5 MoE A2.7B", 14.3, 151936 * 2048, R"("model_type": "qwen2_moe")"},
           {"Qwen3 30B A3B", 30.5, 151936 * 2048,
            R"("model_type": "qwen3_moe", "num_hidden_layers": 48, "head_dim": 128)"},
           {"OLMoE 1B 7B", 6.92, 50304 * 2048,
            R"("model_type": "olmoe", "intermediate_size": 1024)"},
           {"DeepSeek V2 Lite", 15.7, 102400 * 2048,
            R"("model_type": "deepseek_v2", "hidden_size": 2048, "intermediate_size": 10944,
               "num_hidden_layers": 27, "num_attention_heads": 16, "q_lora_rank": null,
               "moe_intermediate_size": 1408, "num_experts_per_tok": 6, "first_k_dense_replace": 1)"},
           {"DeepSeek V3", 671, 129280 * 7168, R"("model_type": "deepseek_v3")"},
           {"gpt-oss 120B", 116.8, 201088 * 2880, R"("model_type": "gpt_oss")"},
           {"Llama 4 Maverick", 400, 202048 * 5120,
            R"("model_type": "llama4", "text_config": {"num_local_experts": 128,
               "interleave_moe_layer_step": 2})"}}) {
    // This many tokens reach every expert. Biases and norms are within the tolerance.
    EXPECT_NEAR(billions_of_weights(model_with(model.fields, {{1024}})) + model.embeddings / 1e9,
                model.billions, model.billions * 0.003)
        << model.name;
  }
}

TEST(ModelConfig, RoutesEachTokenToItsExpertsAndNoOthers) {
  const double active = billions_of_weights(model_with(mixtral_8x7b));
  EXPECT_NEAR(active + 32000 * 4096 / 1e9, 12.9, 0.05);  // As Mistral AI publishes it.
  for (const std::int64_t tokens : {3, 4, 5, 1001}) {
    EXPECT_NEAR(billions_of_weights(model_with(mixtral_8x7b, {{tokens}}), true),
                active * static_cast<double>(tokens), 1e-6);
  }
  // Ten rows over eight experts, in each of 32 layers.
  EXPECT_TRUE(contains(rows_of_model(mixtral_8x7b, {{5}}),
                       "expert gate_up: 64 bf16_col_TN_28672x2x4096\n"
                       "expert gate_up: 192 bf16_col_TN_28672x1x4096\n"));
  EXPECT_TRUE(contains(rows_of_model(R"("model_type": "qwen3_moe", "decoder_sparse_step": 2,
                                        "mlp_only_layers": [0, 1])"),
                       "ffn down: 13 "));
}

TEST(ModelConfig, SplitsLayersAsTensorParallelismDoes) {
  EXPECT_EQ(rows_of_model(llama_8b, {{1}, 16}),
            "attn q: 32 bf16_col_TN_256x1x4096\n"
            "attn k, attn v: 64 bf16_col_TN_128x1x4096\n"  // Two GPUs share each of the 8 heads.
            "attn o: 32 bf16_col_TN_4096x1x256\n"
            "ffn gate, ffn up: 64 bf16_col_TN_896x1x4096\n"
            "ffn down: 32 bf16_col_TN_4096x1x896\n"
            "lm head: 1 bf16_col_TN_8016x1x4096\n");
  EXPECT_TRUE(contains(rows_of_model(R"("model_type": "gpt2")", {{1}, 2}), "TN_25152x1x768"));
  const std::string deepseek = rows_of_model(R"("model_type": "deepseek_v3")", {{1}, 8});
  for (const char* row : {"attn kv_a: 61 f32_col_TN_576x1x7168",
                          "attn q_b: 61 f32_col_TN_3072x1x1536", "522 f32_col_TN_7168x1x256"}) {
    EXPECT_TRUE(contains(deepseek, row));
  }
  EXPECT_EQ(error_of_model(llama_8b, {{}, 3}),
            "--tensor-parallel 3 does not divide the model's 32 attention heads");
  EXPECT_TRUE(contains(error_of_model(R"("model_type": "phi3", "hidden_size": 5120,
                           "num_attention_heads": 40, "num_key_value_heads": 10)",
                                      {{}, 4}),
                       "10 key and value heads"));
}

TEST(ModelConfig, LeavesOutTheLmHeadOfAModelThatHasNone) {
  const UserWorkload workload =
      model_with(R"("model_type": "qwen3", "architectures": ["Qwen3ForSequenceClassification"])");
  EXPECT_EQ(workload.rows.back().name, "ffn down");
  EXPECT_TRUE(contains(join(workload.notes, " "), "task head are left out"));
}

std::string compressed_tensors(const char* weights, const char* activations) {
  const auto fp8 = [](const char* strategy) {
    return fmt::format(R"({{"type": "float", "num_bits": 8, "strategy": "{}"}})", strategy);
  };
  return fmt::format(R"({{"quant_method": "compressed-tensors", "ignore": ["lm_head"],
      "config_groups": {{"a": {{"targets": ["Linear"], "weights": {}, "input_activations": {}}}}}}})",
                     fp8(weights), activations ? fp8(activations) : "null");
}

TEST(ModelConfig, RunsAQuantisedModelInFp8OrNotAtAll) {
  const std::string quantized = std::string(llama_8b) + R"(, "quantization_config": )";
  for (const auto& [scheme, suffix] : std::vector<std::array<std::string, 2>>{
           {R"({"quant_method": "fp8"})", ""},
           {R"({"quant_method": "fbgemm_fp8"})", "_rowwise"},
           {compressed_tensors("tensor", "tensor"), ""},
           {compressed_tensors("channel", "token"), "_rowwise"}}) {
    EXPECT_TRUE(contains(rows_of_model(quantized + scheme),
                         "ffn down: 32 e4m3_col_TN_4096x1x14336" + suffix + "\nlm head: 1 bf16"));
  }
  for (const auto& [scheme, message] : std::vector<std::array<std::string, 2>>{
           {R"({"quant_method": "awq"})", R"(has the quant_method "awq")"},
           {R"({"quant_method": "mxfp4"})", "give the model's GGUF file"},
           {R"({"load_in_4bit": true})", "has no quant_method"},
           {R"({"quant_method": "fp8", "weight_block_size": [128, 128]})", "for each block"},
           {R"({"quant_method": "fp8", "ignored_layers": ["model.layers.0.mlp.gate_proj"]})",
            "leaves some layers unquantised"},
           {compressed_tensors("block", "token"), R"(scales its weights by "block")"},
           {compressed_tensors("channel", nullptr), "input_activations that are not FP8"}}) {
    EXPECT_TRUE(contains(error_of_model(quantized + scheme), message));
  }
}

TEST(ModelConfig, RefusesWhatItWouldHaveToGuess) {
  for (const auto& [fields, message] :
       {std::pair{R"("model_type": "mamba", "limit": Infinity)", R"(the model_type "mamba")"},
        {R"("model_type": "mllama", "text_config": {"model_type": "llama"})", R"("mllama")"},
        {R"("architectures": ["LlamaForCausalLM"])", "no model_type"},
        {R"("model_type": "gemma3")", "no text_config"},
        {R"("model_type": "gpt2", "n_embd": "big")", R"(n_embd is "big", but must be a whole)"},
        {R"("model_type": "gpt2", "n_head": 7)", "768 is not a multiple of the 7"},
        {R"("model_type": "llama", "num_hidden_layers": 0)", "num_hidden_layers is 0"},
        {R"("model_type": "llama", "head_dim": 16777216, "num_attention_heads": 512)", "more than"},
        {R"("model_type": "llama", "dtype": "int8")", R"(its dtype is "int8")"},
        {R"("model_type": "bert", "add_cross_attention": true)", "cross-attention"},
        {R"("model_type": "mixtral", "num_experts_per_tok": 9)", "there are 8 experts"}}) {
    EXPECT_TRUE(is_model_config(fmt::format("{{{}}}", fields))) << fields;
    EXPECT_TRUE(contains(error_of_model(fields), message));
  }
  EXPECT_FALSE(is_model_config(R"({"name": "model_type", "shapes": ["1x2x3"]})"));
  EXPECT_FALSE(is_model_config("m,n,k\n1,2,3"));
}

}  // namespace
}  // namespace gpuvet::test
