#include "core/text/text.h"
#include "model/shapes_file/shapes_file.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

std::string id_of_layer_row(const std::string& columns, const std::string& cells) {
  return parse_shapes_file("m,n,k," + columns + "\n8,2,256," + cells).rows.front().problem;
}

TEST(ShapesFileLayers, AreNamedAsGgmlNamesThem) {
  for (const auto& [columns, cells, id] : std::vector<std::array<std::string, 3>>{
           {"dtype", "Q4_K", "q4_k_col_TN_8x2x256"},
           {"type,a_type,b_type,output_type", "GGML_TYPE_Q8_0,q8_0,f32,float32",
            "q8_0_col_TN_8x2x256"},
           {"dtype,transa", "f16w,N", "f16w_col_NN_8x2x256"},
           {"dtype,expert_count,expert_used_count,input_per_expert", "mxfp4,32,4,yes",
            "mxfp4_col_TN_8x2x256_experts32_used4_expertinputs"},
           {"dtype,batch,broadcast,sequences,placement,f32_accumulation", "f16w,8,2,2,Plain,yes",
            "f16w_col_TN_8x2x256_batch8_broadcast2_sequences2_plain_f32acc"}}) {
    EXPECT_EQ(id_of_layer_row(columns, cells), id);
  }
}

TEST(ShapesFileLayers, OnlyTheDtypeColumnChoosesAWeightType) {
  EXPECT_EQ(id_of_layer_row("input_type,output_type", "f32,f32"), "f32_col_NN_8x2x256");
  EXPECT_EQ(id_of_layer_row("input_type,output_type", "f16,f32"), "f16f32_col_NN_8x2x256");
  for (const char* cells : {"f16,f32,f32", "q4_k,f32,f32", "f32w,f32,f32"}) {
    EXPECT_TRUE(contains(usage_error_of([&] { id_of_layer_row("a_type,b_type,c_type", cells); }),
                         "gpuvet has no GEMM with"));
  }
}

TEST(ShapesFileLayers, ABadRowIsRefusedWithItsCause) {
  for (const auto& row : std::vector<std::array<std::string, 3>>{
           {"dtype", "Q4_K_M", "unknown dtype 'Q4_K_M'"},
           {"dtype,transa", "q4_k,N", "A must be transposed"},
           {"dtype,b_type", "q4_k,f16", "gpuvet has no GEMM with"},
           {"dtype,experts", "q4_k,8", "experts_used is missing"},
           {"dtype,experts,experts_used", "q4_k,2,4", "more experts than there are"},
           {"dtype,experts,experts_used", "f16,8,2", "only a weight type"},
           {"dtype,placement", "q4_k,gpu", "unknown placement 'gpu'"}}) {
    EXPECT_TRUE(contains(usage_error_of([&] { id_of_layer_row(row[0], row[1]); }), row[2]));
  }
}

TEST(ShapesFileLayers, ATitleMayMentionExpertsButNotSetThem) {
  EXPECT_EQ(parse_shapes_file("Mixtral experts\nm,n,k\n1,2,3").rows.size(), 1);
  for (const std::string title : {"experts = 8", "Llama in Q4_K"}) {
    EXPECT_TRUE(contains(usage_error_of([&] { parse_shapes_file(title + "\nm,n,k\n1,2,3"); }),
                         "looks like a shape or a setting"));
  }
}

}  // namespace
}  // namespace gpuvet::test
