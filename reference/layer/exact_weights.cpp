#include "reference/layer/exact_weights.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/layer/block_layout.h"

namespace gpuvet {
namespace {

/// Every group has a weight this small, so each element of a slice can be left this much.
constexpr int reserve = 4;
/// The most that the first element of a slice can spend, rounded down.
constexpr int largest_slope = slice_budget - reserve * slice_elements;
/// CUDA multiplies a minimum by a sum of up to 32 activations in f16, which must be exact.
constexpr int largest_offset = 63;

/// Weights that share their scales. In units, each is slope * level + offset.
struct WeightGroup {
  int slope = 1;
  int offset = 0;
  int smallest = 0;  // The rank of the level that gives the smallest weight.
};

/// Draws one row: first all its scales, and then codes that keep each slice within its budget.
class ExactRow {
 public:
  ExactRow(const BlockLayout& layout, Draws& draws)
      : layout_(layout), draws_(draws), codes_(layout.codes_by_level()) {
    for (const int code : codes_) {
      levels_.push_back(layout.levels[code]);
    }
  }

  std::vector<double> draw_floats(std::span<const int> order, float unit) {
    const WeightGroup group = make_group(1, 0);
    std::vector<double> weights(order.size());
    spend_budgets(order, [&](int position, int allowance) {
      const int weight = levels_[draw_rank(group, allowance)];
      weights[position] = static_cast<double>(unit) * weight;
      return weight;
    });
    return weights;
  }

  std::vector<WeightBlock> draw_blocks(std::span<const int> order, float unit) {
    const int elements = layout_.elements();
    std::vector<WeightBlock> blocks(order.size() / elements);
    std::vector<WeightGroup> groups;
    for (WeightBlock& block : blocks) {
      draw_scales(block, unit, groups);
    }
    spend_budgets(order, [&](int position, int allowance) {
      const WeightGroup& group = groups[position / layout_.group_elements];
      const int rank = draw_rank(group, allowance);
      blocks[position / elements].codes[position % elements] = codes_[rank];
      return weight_at(group, rank);
    });
    return blocks;
  }

 private:
  int weight_at(const WeightGroup& group, int rank) const {
    return group.slope * levels_[rank] + group.offset;
  }

  /// Only formats whose levels count up from 0 have an offset.
  WeightGroup make_group(int slope, int offset) const {
    const auto level = static_cast<int>(std::lround(-static_cast<double>(offset) / slope));
    const auto nearest = std::lower_bound(levels_.begin(), levels_.end() - 1, level);
    return {slope, offset, static_cast<int>(nearest - levels_.begin())};
  }

  /// From 1 to `largest`, which is 2^n - 1. Each length in bits is equally likely: long numbers use
  /// a field's high bits, and short ones leave room for the whole range of codes.
  int draw_magnitude(int largest) {
    const int top_bit = 1 << draws_.below(std::bit_width(static_cast<unsigned>(largest)));
    return top_bit + draws_.below(top_bit);
  }

  int draw_group_scale(int scale) {
    const int sign = layout_.has_signed_group_scales ? draws_.sign() : 1;
    int magnitude = draw_magnitude(layout_.largest_group_scale);
    while (std::abs(scale) * magnitude > largest_slope) {
      magnitude /= 2;
    }
    return sign * magnitude;
  }

  /// Draws a multiple of `step` as the offset, such that some level gives a weight near 0.
  WeightGroup draw_group(int slope, int step) {
    while (true) {
      const int offset =
          layout_.has_minimum() ? step * draws_.between(1, largest_offset / std::abs(step)) : 0;
      const WeightGroup group = make_group(slope, offset);
      if (std::abs(weight_at(group, group.smallest)) <= reserve) {
        return group;
      }
    }
  }

  void draw_scales(WeightBlock& block, float unit, std::vector<WeightGroup>& groups) {
    const int scale = layout_.scale_format == ScaleFormat::f16
                          ? draws_.sign() * draw_magnitude(layout_.group_scales.empty() ? 7 : 3)
                          : 1 << draws_.below(3);
    const bool has_group_minimums = !layout_.group_minimums.empty();
    // The offset opposes the slope, so that a group's weights pass through 0.
    const int offset_step = (scale > 0 ? -1 : 1) * (has_group_minimums ? draw_magnitude(3) : 1);
    for (int index = 0; index < layout_.groups(); ++index) {
      block.group_scales[index] = draw_group_scale(scale);
      groups.push_back(draw_group(scale * block.group_scales[index], offset_step));
      block.group_minimums[index] = groups.back().offset / offset_step;
    }
    block.scale = unit * static_cast<float>(scale);
    block.minimum =
        unit * static_cast<float>(has_group_minimums ? -offset_step : groups.back().offset);
  }

  /// Draws any level, and moves it towards the group's smallest weight until it is small enough.
  int draw_rank(const WeightGroup& group, int allowance) {
    int distance = draws_.below(std::ssize(levels_)) - group.smallest;
    while (std::abs(weight_at(group, group.smallest + distance)) > allowance) {
      distance /= 2;
    }
    return group.smallest + distance;
  }

  /// `draw(position, allowance)` returns a weight of at most that magnitude. The first elements of
  /// a slice can be the largest, so each slice starts at a random one.
  void spend_budgets(std::span<const int> order, auto draw) {
    for (std::size_t first = 0; first < order.size(); first += slice_elements) {
      const auto size =
          static_cast<int>(std::min<std::size_t>(slice_elements, order.size() - first));
      const int start = draws_.below(size);
      int allowance = slice_budget - reserve * size;
      for (int i = 0; i < size; ++i) {
        allowance += reserve;
        allowance -= std::abs(draw(order[first + (start + i) % size], allowance));
      }
    }
  }

  const BlockLayout& layout_;
  Draws& draws_;
  std::vector<int> codes_;  // These two are indexed by a level's rank.
  std::vector<int> levels_;
};

}  // namespace

void pack_exact_row(DType dtype, std::span<const int> order, float unit, Draws& draws,
                    std::vector<std::byte>& bytes) {
  if (!weight_format_of(dtype).is_quantised()) {
    // q8_0's levels are exact in every floating-point type.
    pack_floats(dtype, ExactRow(layout_of(DType::q8_0), draws).draw_floats(order, unit), bytes);
    return;
  }
  const BlockLayout& layout = layout_of(dtype);
  for (const WeightBlock& block : ExactRow(layout, draws).draw_blocks(order, unit)) {
    pack_block(layout, block, bytes);
  }
}

}  // namespace gpuvet
