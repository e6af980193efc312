#include <bit>
#include <fstream>
#include <map>
#include <sstream>

#include <gtest/gtest.h>

#include "bench/health/matrix/vectors.h"
#include "core/os/environment.h"
#include "core/text/text.h"
#include "reference/host_array.h"
#include "tests/support/programs.h"
#include "tests/support/rdna3_dot2.h"

namespace gpuvet::test {
namespace {

/// Read before main() clears gpuvet's variables.
const fs::path tensor_core_samples = value_of(current_environment(), "GPUVET_TENSOR_CORE_SAMPLES");

float f16_dot_on(const char* architecture, const std::vector<std::uint32_t>& a,
                 const std::vector<std::uint32_t>& b, float c) {
  return std::bit_cast<float>(
      health::model_dot(health::recorded_model(architecture, Number::f16).value(), Number::f16, a,
                        b, std::bit_cast<std::uint32_t>(c)));
}

TEST(MatrixUnitModel, LaterArchitecturesKeepMoreBitsOfASmallProduct) {
  const std::vector<std::uint32_t> a(4, 0x0c00);  // 2^-12
  const std::vector<std::uint32_t> b(4, 0x0800);  // 2^-13
  EXPECT_EQ(f16_dot_on("sm_70", a, a, 1), 1);
  EXPECT_EQ(f16_dot_on("sm_80", a, a, 1), 1 + 0x1p-22F);
  EXPECT_EQ(f16_dot_on("sm_80", a, b, 1), 1);
  EXPECT_EQ(f16_dot_on("sm_90", a, b, 1), 1 + 0x1p-23F);
}

TEST(MatrixUnitModel, TruncatesTheSumTowardZero) {
  // The product is 3/4 of the last place, so rounding to nearest would keep it.
  EXPECT_EQ(f16_dot_on("sm_90", {0x0e00}, {0x0c00}, 1), 1);
  EXPECT_EQ(f16_dot_on("sm_90", {0x8e00}, {0x0c00}, -1), -1);
}

TEST(MatrixUnitModel, ReproducesEveryRecording) {
  if (tensor_core_samples.empty()) {
    GTEST_SKIP() << "GPUVET_TENSOR_CORE_SAMPLES is not set";
  }
  const std::map<std::string, std::string> gpus{{"v100", "sm_70"}, {"a100", "sm_80"},
                                                {"ada", "sm_89"},  {"h100", "sm_90"},
                                                {"h200", "sm_90"}, {"b200", "sm_100"}};
  const std::map<std::string, Number> types{{"fp16", Number::f16},
                                            {"bf16", Number::bf16},
                                            {"tf32", Number::f32},
                                            {"e4m3", Number::e4m3},
                                            {"e5m2", Number::e5m2}};
  int count = 0;
  for (const fs::path& path : list_folder(tensor_core_samples)) {
    const std::vector<std::string> name = split(path.stem().string(), '-');
    if (name.size() != 2) {
      continue;  // The licence.
    }
    const Number input = types.at(name[1]);
    const bool is_wgmma = gpus.at(name[0]) == "sm_90" && format_of(input).is_fp8();
    const health::UnitModel model = is_wgmma
                                        ? health::UnitModel{32, 13, 14}
                                        : health::recorded_model(gpus.at(name[0]), input).value();
    std::ifstream file(path);
    for (std::string line; std::getline(file, line); ++count) {
      std::istringstream stream(line);
      std::vector<std::uint32_t> words;
      for (std::uint32_t word = 0; stream >> std::hex >> word;) {
        words.push_back(word);
      }
      const std::size_t k = words.size() / 2 - 1;
      ASSERT_EQ(health::model_dot(model, input, std::span(words).first(k),
                                  std::span(words).subspan(k, k), words.at(2 * k)),
                words.back())
          << path << ": " << line;
    }
  }
  EXPECT_GT(count, 0);
  RecordProperty("vectors", count);
}

TEST(MatrixUnitVectors, TellEachParameterOfTheModelFromItsNeighbour) {
  const kernels::MatrixInstruction instruction = kernels::matrix_instructions("sm_90").value()[0];
  const auto answers = [&](const health::UnitModel& model) {
    return health::make_matrix_vectors(instruction, model, 1).answers;
  };
  const auto hopper = answers({16, 25, 24});
  EXPECT_TRUE(hopper != answers({8, 25, 24}));
  EXPECT_TRUE(hopper != answers({16, 24, 24}));
  EXPECT_TRUE(hopper != answers({16, 26, 24}));
  EXPECT_TRUE(hopper != answers({16, 25, 23}));
}

/// Element (row, column) of an operand in the first tile, which is one of exact sums.
double first_tile_at(const kernels::MatrixInstruction& instruction,
                     const health::MatrixVectors& vectors, kernels::MatrixOperand operand, int row,
                     int column) {
  using enum kernels::MatrixOperand;
  const int wave = instruction.wave_size();
  const int start =
      wave * ((operand > a ? instruction.words(a) : 0) + (operand > b ? instruction.words(b) : 0));
  const int packed = instruction.elements_per_word(operand);
  const ArrayView elements{operand == c ? Number::f32 : instruction.input,
                           std::as_bytes(std::span(vectors.operands).subspan(start))};
  for (int index = 0; index < instruction.words(operand) * wave * packed; ++index) {
    const int word = index / packed;
    const auto at =
        instruction.element_at(operand, word % wave, word / wave * packed + index % packed);
    if (at.row == row && at.column == column) {
      return elements[index];
    }
  }
  return NAN;
}

TEST(MatrixUnitVectors, HaveKnownAnswersThatRdna3Gives) {
  using enum kernels::MatrixOperand;
  const auto instructions = kernels::matrix_instructions("gfx1100").value();
  for (const kernels::MatrixInstruction& instruction : std::span(instructions).first(2)) {
    const health::MatrixVectors vectors = health::make_matrix_vectors(instruction, std::nullopt, 1);
    const int wave = instruction.wave_size();
    for (int index = 0; index < instruction.m * instruction.n; ++index) {
      const auto at = instruction.element_at(c, index % wave, index / wave);
      const auto factors = [&](int i) {
        return Factors{first_tile_at(instruction, vectors, a, at.row, i),
                       first_tile_at(instruction, vectors, b, i, at.column)};
      };
      double sum = first_tile_at(instruction, vectors, c, at.row, at.column);
      for (int i = 0; i < instruction.k; i += 2) {
        sum = rdna3_dot2(sum, factors(i), factors(i + 1));
      }
      ASSERT_EQ(sum, std::bit_cast<float>(vectors.answers[index].value())) << instruction.name;
    }
  }
}

}  // namespace
}  // namespace gpuvet::test
