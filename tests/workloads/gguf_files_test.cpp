#include <fmt/format.h>

#include "model/workload/gguf/header.h"
#include "model/workload/read_workload.h"
#include "tests/support/programs.h"
#include "tests/workloads/gguf_file.h"

namespace gpuvet::test {
namespace {

/// Has a value of every type, and arrays such as a tokenizer has.
GgufFile file_with_every_value() {
  GgufFile file("llama");
  std::uint32_t type = 0;
  for (const int bytes : {1, 1, 2, 2, 4, 4, 0, 1, 0, 0, 8, 8}) {
    if (bytes > 0) {
      file.value(fmt::format("type{}", type), type, little_endian(1, bytes));
    }
    ++type;
  }
  return file.value("f64", 12, little_endian(std::bit_cast<std::uint64_t>(7.0)))
      .real("fraction", 0.5)
      .value("negative", 1, "\xff")
      .text("general.name", "a model")
      .value("tokens", 9,
             little_endian(8, 4) + little_endian(2) + gguf_string("a") + gguf_string(""))
      .value("scores", 9, little_endian(6, 4) + little_endian(3) + std::string(12, 'x'))
      .tensor("blk.0.attn_q.weight", {256, 8}, gguf_q4_k);
}

std::string refusal_of_header(const std::string& bytes) {
  return usage_error_of([&] { gguf::parse_header(bytes); });
}

TEST(GgufHeader, ReadsFieldsThatSpanChunksAndNothingAfterThem) {
  for (const std::uint32_t version : {2, 3}) {
    const std::string bytes = file_with_every_value().header(version) + "weights";
    std::size_t position = 8;
    const gguf::Header header =
        gguf::parse_header(std::string_view(bytes).substr(0, position),
                           [&] { return std::string_view(bytes).substr(position++, 1); });
    EXPECT_EQ(bytes.substr(position), "weights");
    EXPECT_EQ(header.architecture, "llama");
    EXPECT_EQ(header.numbers.size(), 10);  // Neither the fraction nor the negative number.
    EXPECT_EQ(header.number("type11"), 1);
    EXPECT_EQ(header.number("f64"), 7);
    ASSERT_EQ(header.tensors.size(), 1);
    EXPECT_EQ(header.tensors[0].sizes, (std::array<std::int64_t, 4>{256, 8, 1, 1}));
    EXPECT_EQ(header.tensors[0].ggml_type, gguf_q4_k);
  }
}

TEST(GgufHeader, RefusesEveryIncompleteHeader) {
  const std::string bytes = file_with_every_value().header();
  for (std::size_t size = 6; size < bytes.size(); ++size) {
    ASSERT_TRUE(contains(refusal_of_header(bytes.substr(0, size)),
                         fmt::format("ends inside its GGUF header, after {} bytes", size)));
  }
}

TEST(GgufHeader, NamesWhatItCannotRead) {
  const std::string start = "GGUF" + little_endian(3, 4);
  const std::string huge = little_endian(UINT64_MAX);
  const auto with_value = [](std::uint32_t type, const std::string& bytes) {
    return GgufFile().value("key", type, bytes).header();
  };
  const std::string no_tensors = start + little_endian(0);
  const std::string one_key = no_tensors + little_endian(1);
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {GgufFile().header(1), "version 1"},
           {GgufFile().header(4), "version 4"},
           {GgufFile().header(0x03000000), "big-endian"},
           {start + huge, "tensors, but the limit is 65536"},
           {no_tensors + huge, "metadata keys, but the limit"},
           {one_key + huge, "bytes in a key"},
           {with_value(8, huge), "bytes in a string"},
           {with_value(8, little_endian(gguf::max_header_bytes)), "over the limit of 256"},
           {with_value(9, little_endian(10, 4) + little_endian(1ULL << 61)),
            "elements in an array"},
           {with_value(9, little_endian(9, 4)), "array of arrays"},
           {with_value(13, ""), "unknown type 13"},
           {GgufFile().tensor(std::string(257, 'x'), {1}).header(), "a tensor's name"},
           {GgufFile().tensor("x", {1, 1, 1, 1, 1}).header(), "5 dimensions"},
           {GgufFile().tensor("x", {1ULL << 31}).header(), "elements in a dimension"}}) {
    EXPECT_TRUE(contains(refusal_of_header(bytes), message));
  }
}

class GgufFiles : public ProgramTest {
 protected:
  void write(const std::string& name, const GgufFile& file) const {
    write_file_atomically(path(name), file.header());
  }

  /// Each part has one block.
  void write_parts(const std::string& prefix, std::uint32_t stated_tensors = 3) const {
    for (std::uint32_t i = 0; i < 3; ++i) {
      write(fmt::format("{}-0000{}-of-00003.gguf", prefix, i + 1),
            (i == 0 ? GgufFile("llama") : GgufFile())
                .number("split.no", i)
                .number("split.count", 3)
                .number("split.tensors.count", stated_tensors)
                .tensor(fmt::format("blk.{}.attn_q.weight", i), {32, 8}));
    }
  }

  std::string first_row_of(const std::string& name) const {
    const WorkloadRow row = read_workload(path(name)).rows.front();
    return fmt::format("{} {}", row.count, row.problem);
  }

  std::string refusal_of(const std::string& name) const {
    return usage_error_of([&] { read_workload(path(name)); });
  }
};

TEST_F(GgufFiles, AreRecognisedByTheirMagic) {
  write("sha256-0a1b", file_with_every_value().text("tokenizer", std::string(3 << 20, 'x')));
  EXPECT_EQ(first_row_of("sha256-0a1b"), "1 q4_k_col_TN_8x1x256");
  write_file_atomically(path("table"), "GGUF shapes of mine\nm,n,k\n1,2,3\n");
  EXPECT_EQ(first_row_of("table"), "1 f32_col_NN_1x2x3");
  write_file_atomically(path("pointer.gguf"), "version 1\noid sha256:0a1b\nsize 105454432\n");
  EXPECT_TRUE(contains(refusal_of("pointer.gguf"), "Git LFS pointer"));
}

TEST_F(GgufFiles, ASplitModelIsReadWholeFromAnyPart) {
  write_parts("m");
  for (const char* name : {"m-00001-of-00003.gguf", "m-00003-of-00003.gguf", "."}) {
    EXPECT_EQ(first_row_of(name), "3 f32w_col_TN_8x1x32") << name;
  }
  const std::string first = "m-00001-of-00003.gguf";
  const fs::path second = path("m-00002-of-00003.gguf");
  fs::rename(second, path("renamed"));
  EXPECT_TRUE(contains(refusal_of(first), "2 of 3 is missing: there is no " + second.string()));
  EXPECT_TRUE(contains(refusal_of("renamed"), "only if its name ends in -00002-of-00003.gguf"));
  fs::copy(path(first), second);
  EXPECT_TRUE(contains(refusal_of(first), "does not say that it is part 2 of 3"));
  fs::resize_file(second, 30);
  EXPECT_TRUE(contains(refusal_of(first), second.string() + ": it ends inside"));
  write_parts("m", 4);
  EXPECT_TRUE(contains(refusal_of(first), "3 tensors instead of 4"));
}

TEST_F(GgufFiles, AFolderStandsForItsOnlyModel) {
  write("hub/snapshots/a/model.gguf", file_with_every_value());
  write("hub/snapshots/a/mmproj.gguf", GgufFile("clip"));
  EXPECT_EQ(first_row_of("hub"), "1 q4_k_col_TN_8x1x256");
  write_file_atomically(path("hub/snapshots/a/config.json"), R"({"model_type": "llama"})");
  EXPECT_EQ(first_row_of("hub/snapshots/a"), "1 q4_k_col_TN_8x1x256");
  write_parts("hub/snapshots/a/split");
  EXPECT_TRUE(contains(refusal_of("hub"), "has 2 GGUF models; give one of them"));
  write_file_atomically(path("hub/snapshots/a/config.json"),
                        R"({"model_type": "llama", "hidden_size": 4096})");
  EXPECT_EQ(first_row_of("hub"), "128 f32_col_TN_4096x1x4096");
}

TEST_F(GgufFiles, OnlyTheStartOfAnEndlessPipeIsRead) {
  write("header", file_with_every_value());
  const Output output = run("cat header /dev/zero | gpuvet shapes /dev/stdin --tokens 2");
  EXPECT_TRUE(contains(output.out, "attn q,1,2 tokens,8,2,256,q4_k,T\n")) << output.err;
}

}  // namespace
}  // namespace gpuvet::test
