// Dot products that real matrix units computed. docs/reference/simulator/matrix-units.md describes
// the files.

#include <bit>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include <gtest/gtest.h>

#include "core/text/text.h"
#include "sim/gemm/compute/unit_kernel.h"

namespace gpuvet::sim {
namespace {

std::vector<std::uint32_t> hexadecimal_words(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::uint32_t> words;
  for (std::uint32_t word = 0; stream >> std::hex >> word;) {
    words.push_back(word);
  }
  return words;
}

/// `words` holds k values of a, k of b, and then c and d.
void expect_recorded(const MatrixUnit& unit, Element element,
                     const std::vector<std::uint32_t>& words) {
  const std::int64_t k = std::ssize(words) / 2 - 1;
  std::vector<float> values(2 * k);
  for (std::size_t i = 0; i < values.size(); ++i) {
    load<float>(element, reinterpret_cast<const std::byte*>(&words[i]), {&values[i], 1});
  }
  const auto c = std::bit_cast<float>(words[2 * k]);

  float sum = c;
  for (std::int64_t first = 0; first < k; first += unit.block_size) {
    const auto count = static_cast<std::size_t>(std::min<std::int64_t>(unit.block_size, k - first));
    sum = add_block(unit, {{&values[first], count}, element},
                    {{&values[k + first], count}, element}, sum);
  }
  ASSERT_EQ(std::bit_cast<std::uint32_t>(sum), words.back()) << "by add_block";

  std::vector<float> a(k * tile_rows<float>);
  std::vector<float> b(k * tile_columns);
  for (std::int64_t step = 0; step < k; ++step) {
    a[panel_index<tile_rows<float>>(0, step, k)] = values[step];
    b[panel_index<tile_columns>(0, step, k)] = values[k + step];
  }
  std::vector<float> accumulators(tile_rows<float> * tile_columns, c);
  add_on(unit, {{a, element}, {b, element}, k, accumulators});
  ASSERT_EQ(std::bit_cast<std::uint32_t>(accumulators[0]), words.back()) << "by the GEMM's kernel";
}

TEST(RecordedVectors, AreReproducedBitForBit) {
  const char* const folder = std::getenv("GPUVET_TENSOR_CORE_SAMPLES");
  if (folder == nullptr) {
    GTEST_SKIP() << "GPUVET_TENSOR_CORE_SAMPLES is not set";
  }
  const std::map<std::string, int> gpus{{"v100", 70}, {"a100", 80}, {"ada", 89},
                                        {"h100", 90}, {"h200", 90}, {"b200", 100}};
  const std::map<std::string, Element> types{{"fp16", Element::f16},
                                             {"bf16", Element::bf16},
                                             {"tf32", Element::f32},
                                             {"e4m3", Element::e4m3},
                                             {"e5m2", Element::e5m2}};
  int vectors = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::vector<std::string> name = split(entry.path().stem().string(), '-');
    if (name.size() != 2) {
      continue;  // Skip the licence file.
    }
    const Element element = types.at(name[1]);
    const MatrixUnit unit = matrix_unit_of(gpus.at(name[0]), element).value();
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line); ++vectors) {
      const std::vector<std::uint32_t> words = hexadecimal_words(line);
      ASSERT_TRUE(words.size() >= 4 && words.size() % 2 == 0) << entry.path() << ": " << line;
      ASSERT_NO_FATAL_FAILURE(expect_recorded(unit, element, words))
          << entry.path() << ": " << line;
    }
  }
  EXPECT_GT(vectors, 0);
  RecordProperty("vectors", vectors);
}

}  // namespace
}  // namespace gpuvet::sim
