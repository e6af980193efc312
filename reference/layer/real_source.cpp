#include "reference/layer/real_source.h"

#include "reference/layer/block_layout.h"
#include "reference/layer/draws.h"

namespace gpuvet {
namespace {

/// The product of two such values is not subnormal in f16.
double draw_normal_number(Draws& draws, double deviation) {
  const double value = deviation * draws.bell();
  return std::copysign(std::max(std::abs(value), 0x1p-7), value);
}

/// The levels span about five deviations, as they do when ggml quantises normal weights.
WeightBlock draw_real_block(const BlockLayout& layout, const std::vector<int>& codes,
                            double deviation, Draws& draws) {
  const int span = layout.levels[codes.back()] - layout.levels[codes.front()];
  const int largest = layout.largest_group_scale;
  const bool is_signed = !layout.has_minimum() && layout.scale_format == ScaleFormat::f16;
  const int sign = is_signed ? draws.sign() : 1;
  const double scale = sign * 5 * deviation * draws.uniform(0.8, 1.6) / (span * largest);
  const double centre = scale * span / 2 * draws.uniform(0.9, 1.1);
  WeightBlock block{
      .scale = static_cast<float>(scale),
      .minimum = static_cast<float>(layout.group_minimums.empty() ? -centre : centre)};
  for (int group = 0; group < layout.groups(); ++group) {
    const int magnitude = draws.between((largest + 1) / 2, largest);
    const bool is_negative = layout.has_signed_group_scales && draws.sign() < 0;
    block.group_scales[group] = is_negative ? -magnitude - 1 : magnitude;
    block.group_minimums[group] = std::min(magnitude + draws.between(-6, 6), largest);
  }
  const auto last = static_cast<double>(codes.size() - 1);
  for (int i = 0, count = layout.elements(); i < count; ++i) {
    block.codes[i] = codes[std::lround(last * std::clamp(0.5 + draws.bell() / 5, 0.0, 1.0))];
  }
  return block;
}

/// CUDA multiplies the quantised activations by unsigned codes, and corrects for the weight of code
/// 0 with the sum of the unquantised ones.
std::vector<float> gains_of(const WeightFormat& format, std::span<const std::byte> bytes) {
  const BlockLayout& layout = layout_of(format.dtype);
  std::vector<float> gains;
  for (; !bytes.empty(); bytes = bytes.subspan(format.block_bytes)) {
    const WeightBlock block = unpack_block(layout, bytes);
    float squares = 0;
    for (int i = 0; i < format.block_elements; ++i) {
      const int group = i / layout.group_elements;
      const float weight = weight_of(layout, block, group, block.codes[i]);
      const float unsigned_part = weight - weight_of(layout, block, group, 0);
      squares += std::max(weight * weight, unsigned_part * unsigned_part);
    }
    gains.push_back(std::sqrt(squares));
  }
  return gains;
}

float largest_magnitude(std::span<const float> values) {
  const auto [low, high] = std::ranges::minmax(values);
  return std::max(-low, high);
}

/// Blackwell quantises mxfp4's activations to 4 bits. A bound that allowed for that would pass
/// almost anything, so the activations get values that it leaves as they are: 0, 0.5, 1, 1.5, 2, 3
/// or 4 units.
void round_to_four_bits(std::span<float> block) {
  const float unit = std::ldexp(0.25F, std::ilogb(largest_magnitude(block) * std::numbers::sqrt2));
  for (float& value : block) {
    const float spacing = std::abs(value) < 2 * unit ? unit / 2 : unit;
    value = std::clamp(spacing * std::round(value / spacing), -4 * unit, 4 * unit);
  }
}

/// For each block, the standard deviation of an activation's error in 8 bits. Rounding to a level
/// gives a variance of 1/12 of the squared spacing, and scales and sums in f16 add less than 1/24.
std::vector<float> quantisation_noise(std::span<const float> column, std::size_t block_elements) {
  std::vector<float> noise;
  for (; !column.empty(); column = column.subspan(block_elements)) {
    noise.push_back(largest_magnitude(column.first(block_elements)) / 127 / std::sqrt(8.0F));
  }
  return noise;
}

double real_tolerance(const ProductSums& sums, double quantisation_variance, std::int64_t k) {
  constexpr double deviations = 7.5;
  const double result = std::abs(sums.value);
  const double partial_sum = 0.6 * result + 1.25 * std::sqrt(sums.squares);
  const double f16_sums = static_cast<double>(k) / 3 * 0x1p-22 * partial_sum * partial_sum;
  const double bf16_inputs = 0x1p-16 * sums.squares;
  return deviations * std::sqrt(quantisation_variance + f16_sums + bf16_inputs) + 0x1p-6 * result +
         0x1p-13;
}

}  // namespace

// The weights are larger than a model's, so that no scale is subnormal in f16.
RealSource::RealSource(const LayerPattern& pattern, std::uint64_t seed)
    : seed_(seed),
      format_(weight_format_of(pattern.problem().dtype)),
      k_(pattern.problem().shape.k),
      column_count_(pattern.distinct_columns()) {
  for (std::int64_t row = 0; row < pattern.distinct_rows(); ++row) {
    Draws draws(seed, "real row", row);
    const double deviation = draws.uniform(0.25, 0.5);
    if (format_.is_quantised()) {
      const BlockLayout& layout = layout_of(format_.dtype);
      const std::vector<int> codes = layout.codes_by_level();
      for (std::int64_t i = 0; i < k_; i += format_.block_elements) {
        pack_block(layout, draw_real_block(layout, codes, deviation, draws), rows_);
      }
    } else {
      std::vector<double> values(k_);
      std::ranges::generate(values, [&] { return draw_normal_number(draws, deviation); });
      pack_floats(format_.dtype, values, rows_);
    }
  }
  if (format_.is_quantised()) {
    gains_ = gains_of(format_, rows_);
  }
}

std::vector<float> RealSource::columns(int /*round*/) const {
  std::vector<float> columns;
  for (std::int64_t column = 0; column < column_count_; ++column) {
    Draws draws(seed_, "real column", column);
    const double deviation = draws.uniform(1, 4);
    for (std::int64_t i = 0; i < k_; ++i) {
      columns.push_back(static_cast<float>(draw_normal_number(draws, deviation)));
    }
  }
  if (format_.dtype == DType::mxfp4) {
    for (std::size_t first = 0; first < columns.size(); first += format_.block_elements) {
      round_to_four_bits(std::span(columns).subspan(first, format_.block_elements));
    }
  }
  return columns;
}

std::vector<double> RealSource::tolerances(std::span<const float> column,
                                           std::span<const ProductSums> sums) const {
  const std::vector<ProductSums> noise =
      format_.is_quantised()
          ? sum_products(gains_, quantisation_noise(column, format_.block_elements))
          : std::vector<ProductSums>(sums.size());
  std::vector<double> tolerances(sums.size());
  for (std::size_t row = 0; row < sums.size(); ++row) {
    tolerances[row] = real_tolerance(sums[row], noise[row].squares, k_);
  }
  return tolerances;
}

}  // namespace gpuvet
