// For every format: each legal path passes, and each small fault fails.

#include <gtest/gtest.h>

#include "reference/layer/layer_test_data.h"
#include "tests/reference/layer_paths.h"

namespace gpuvet::test {
namespace {

class EachWeightFormat : public testing::TestWithParam<WeightFormat> {
 protected:
  static GemmProblem layer(const Shape& shape) {
    return with_storage({.dtype = GetParam().dtype, .transpose_a = Transpose::yes, .shape = shape});
  }

  static void expect_legal_paths_pass(const Shape& shape, LayerValues values) {
    const GemmProblem problem = layer(shape);
    const LayerTestData data(problem, values, 1);
    for (const LayerPath& path : legal_paths) {
      if (path.applies_to(problem.dtype)) {
        const EmulatedLayer emulated(problem, data.inputs().weights, path);
        EXPECT_EQ(data.check(emulated.run(data.inputs())).defect, std::nullopt) << path.name;
      }
    }
  }
};

/// True for the lowest `count` bits of a block's f16 scale and minimum, or of an f32 weight.
bool is_low_mantissa_bit(const WeightFormat& format, std::size_t bit, std::size_t count) {
  const auto is_in_number = [&](std::size_t byte) {
    return bit >= 8 * byte && bit < 8 * byte + count;
  };
  if (!format.is_quantised()) {
    return format.dtype == DType::f32_weights && is_in_number(0);
  }
  const BlockLayout& layout = layout_of(format.dtype);
  return layout.scale_format == ScaleFormat::f16 &&
         (is_in_number(layout.scale_byte) ||
          (layout.has_minimum() && is_in_number(layout.minimum_byte)));
}

TEST_P(EachWeightFormat, LegalPathsPassWithExactValues) {
  expect_legal_paths_pass({16, 8, 256}, LayerValues::exact);
  expect_legal_paths_pass({4, 2, 2048}, LayerValues::exact);
}

TEST_P(EachWeightFormat, LegalPathsPassWithRealValues) {
  expect_legal_paths_pass({8, 8, GetParam().block_elements}, LayerValues::reals);
  expect_legal_paths_pass({4, 3, 4096}, LayerValues::reals);
}

TEST_P(EachWeightFormat, ExactSumsNeedOnlyEightBits) {
  const GemmProblem problem = layer({32, 8, 256});
  const LayerTestData data(problem, LayerValues::exact, 2);
  LayerInputs magnitudes = data.inputs();
  EmulatedLayer emulated(problem, magnitudes.weights);
  for (std::vector<float>* values : {&emulated.weights, &magnitudes.activations}) {
    std::ranges::transform(*values, values->begin(), [](float x) { return std::abs(x); });
  }
  for (const float sum : emulated.run(magnitudes)) {
    ASSERT_EQ(narrowed(sum, Number::bf16), sum);
  }
}

// A flip of the lowest bits of a mantissa is worth less than a step, or than f32 can add.
TEST_P(EachWeightFormat, AFlippedBitOfTheWeightsFailsInSomeRound) {
  const WeightFormat& format = GetParam();
  const GemmProblem problem = layer({1, 2, format.is_quantised() ? 256 : 72});
  std::vector<LayerTestData> rounds;
  rounds.reserve(exact_rounds(problem));
  for (int round = 0; round < exact_rounds(problem); ++round) {
    rounds.emplace_back(problem, LayerValues::exact, 3, round);
  }
  const std::vector<std::byte>& right = rounds[0].inputs().weights;
  const std::vector<float> right_weights = decode_weights(format.dtype, right);
  float least_weight = INFINITY;
  for (const float weight : right_weights) {
    least_weight = weight == 0 ? least_weight : std::min(least_weight, std::abs(weight));
  }
  std::size_t tried = 0;
  for (std::size_t bit = 0; bit < 8 * right.size(); ++bit) {
    std::vector<std::byte> flipped = right;
    flipped[bit / 8] ^= std::byte{1} << bit % 8;
    const EmulatedLayer emulated(problem, flipped);
    const std::size_t element = bit / 8 / format.block_bytes;
    const bool is_under_a_step =
        !format.is_quantised() &&
        std::abs(emulated.weights[element] - right_weights[element]) < least_weight;
    if (emulated.weights != right_weights && !is_under_a_step &&
        !is_low_mantissa_bit(format, bit % (8 * format.block_bytes), 7)) {
      ++tried;
      ASSERT_TRUE(
          std::ranges::any_of(rounds,
                              [&](const LayerTestData& data) {
                                return data.check(emulated.run(data.inputs())).defect.has_value();
                              }))
          << "bit " << bit;
    }
  }
  EXPECT_GT(tried, (format.is_quantised() ? 4 : 1) * right.size());
}

TEST_P(EachWeightFormat, TheValuesUseEveryBitOfABlock) {
  const WeightFormat& format = GetParam();
  std::vector<int> set(format.block_bytes);
  std::vector<int> clear(format.block_bytes);
  for (const LayerValues values : {LayerValues::exact, LayerValues::reals}) {
    const LayerTestData data(layer({64, 1, 512}), values, 4);
    std::size_t index = 0;
    for (const std::byte byte : data.inputs().weights) {
      set[index % set.size()] |= static_cast<int>(byte);
      clear[index++ % set.size()] |= static_cast<int>(~byte);
    }
    for (std::size_t bit = 0; bit < 8 * set.size(); ++bit) {
      const bool is_due = values == LayerValues::reals ||
                          (format.is_quantised() && !is_low_mantissa_bit(format, bit, 10));
      EXPECT_TRUE(!is_due || ((set[bit / 8] & clear[bit / 8]) >> bit % 8 & 1) != 0)
          << "bit " << bit << ", " << name_of(values);
    }
  }
}

TEST_P(EachWeightFormat, GrossFaultsFailWithRealValues) {
  const GemmProblem problem = layer({32, 2, 1024});
  const LayerTestData data(problem, LayerValues::reals, 5);
  const EmulatedLayer emulated(problem, data.inputs().weights);
  std::vector<float> output = emulated.run(data.inputs());
  EXPECT_LT(data.check(output).worst_error, 1e-6);
  EXPECT_TRUE(data.check(std::vector<float>(output.size())).defect);
  std::rotate(output.begin(), output.begin() + 1, output.end());
  EXPECT_TRUE(data.check(output).defect);

  LayerInputs without_a_block = data.inputs();
  std::fill_n(without_a_block.activations.begin() + 512, 32, 0.0F);
  std::fill_n(without_a_block.activations.begin() + 1024 + 512, 32, 0.0F);
  EXPECT_TRUE(data.check(emulated.run(without_a_block)).defect);
}

INSTANTIATE_TEST_SUITE_P(Layer, EachWeightFormat, testing::ValuesIn(weight_formats),
                         [](const auto& named) { return std::string(name_of(named.param.dtype)); });

}  // namespace
}  // namespace gpuvet::test
