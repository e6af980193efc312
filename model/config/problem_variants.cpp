#include "model/config/problem_variants.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/problem_id.h"

namespace gpuvet {
namespace {

Arrangement arrangement_of(const GemmProblem& group) {
  return {group.layout, group.transpose_a, group.transpose_b};
}

/// Resets the leading dimensions and strides, which would no longer fit. An operand that was
/// broadcast stays so.
GemmProblem with_arrangement(const GemmProblem& group, const Arrangement& wanted) {
  if (wanted == arrangement_of(group)) {
    return group;
  }
  GemmProblem variant = group;
  variant.layout = wanted.layout;
  variant.transpose_a = wanted.transpose_a;
  variant.transpose_b = wanted.transpose_b;
  variant = with_storage(variant);
  if (group.c.ld == 0) {
    variant.c = {.ld = 0, .batch_stride = variant.view_c().inner_size()};
  }
  for (Storage GemmProblem::* const operand : {&GemmProblem::a, &GemmProblem::b, &GemmProblem::c}) {
    if ((group.*operand).batch_stride == 0 && (group.batch > 1 || (group.*operand).ld == 0)) {
      (variant.*operand).batch_stride = 0;
    }
  }
  return variant;
}

/// The same product for a library that knows nothing of layers. The columns that share a matrix of
/// weights become one matrix of a batch, with the tokens spread evenly over the experts.
GemmProblem without_layer_options(GemmProblem group) {
  const LayerOptions layer = std::exchange(group.layer, {});
  if (layer.experts > 0) {
    const std::int64_t columns = group.shape.n * layer.experts_used;
    group.batch = std::min(layer.experts, columns);
    group.batched = group.batch > 1;
    group.shape.n = (columns + group.batch - 1) / group.batch;
  }
  group.batch /= layer.broadcast;
  group.shape.n *= layer.broadcast;
  validate_sizes(group);
  return layer.experts > 0 || layer.broadcast > 1 ? with_storage(group) : group;
}

GemmProblem with_type(GemmProblem group, DType dtype) {
  if (dtype == DType::int8 && (round_scalar(dtype, group.alpha) != group.alpha ||
                               round_scalar(dtype, group.beta) != group.beta)) {
    throw std::invalid_argument("with int8, alpha and beta are whole numbers");
  }
  if (!is_weight_type(dtype)) {
    group = without_layer_options(group);
  }
  group.dtype = dtype;
  if (!is_fp8(dtype)) {
    group.scale_a = group.scale_b = 1;
    group.rowwise_scales = group.fast_accumulation = false;
  }
  return group;
}

GemmProblem variant_of_group(GemmProblem group, const Variation& variation) {
  if (variation.dtype) {
    group = with_type(group, *variation.dtype);
  }
  if (variation.arrangement) {
    return with_arrangement(group, *variation.arrangement);
  }
  // The tensor-core kernels for 8-bit inputs take only TN, which is also the form of a layer.
  const bool needs_tn =
      variation.dtype &&
      (format_of(input_of(group.dtype)).bytes == 1 || is_weight_type(group.dtype)) &&
      arrangement_of(group) == Arrangement{};
  return needs_tn ? with_arrangement(group, {.transpose_a = Transpose::yes}) : group;
}

/// The values, or a single nullopt if there are none.
template <class T>
std::vector<std::optional<T>> each_or_none(const std::vector<T>& values) {
  return values.empty() ? std::vector<std::optional<T>>(1)
                        : std::vector<std::optional<T>>(values.begin(), values.end());
}

}  // namespace

std::string to_string(const Variation& variation) {
  return std::string(
      trim(fmt::format("{} {}", variation.dtype ? name_of(*variation.dtype) : "",
                       variation.arrangement ? to_string(*variation.arrangement) : "")));
}

std::vector<Variation> variations_of(const std::vector<DType>& dtypes,
                                     const std::vector<Arrangement>& arrangements) {
  std::vector<Variation> variations;
  for (const std::optional<DType>& dtype : each_or_none(dtypes)) {
    for (const std::optional<Arrangement>& arrangement : each_or_none(arrangements)) {
      variations.push_back({dtype, arrangement});
    }
  }
  return variations;
}

GemmProblem variant_of(const GemmProblem& problem, const Variation& variation) {
  try {
    std::vector<GemmProblem> groups = groups_of(problem);
    for (GemmProblem& group : groups) {
      group = variant_of_group(group, variation);
    }
    GemmProblem variant = join_groups(std::move(groups));
    validate(variant);
    return variant;
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("cannot run {} as {}: {}; give --dtype only types that suit it",
                                 problem_id(problem), to_string(variation), error.what()));
  }
}

std::optional<GemmProblem> variant_if_valid(const GemmProblem& problem,
                                            const Variation& variation) {
  try {
    return variant_of(problem, variation);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::vector<GemmProblem> variants_of(const std::vector<GemmProblem>& problems,
                                     const std::vector<Variation>& variations) {
  for (const GemmProblem& problem : problems) {
    if (std::ranges::none_of(variations, [&](const Variation& variation) {
          return variant_if_valid(problem, variation).has_value();
        })) {
      variant_of(problem, variations.front());  // Throws, with the cause.
    }
  }
  return valid_variants_of(problems, variations);
}

std::vector<GemmProblem> valid_variants_of(const std::vector<GemmProblem>& problems,
                                           const std::vector<Variation>& variations) {
  std::vector<GemmProblem> variants;
  std::unordered_set<std::string> ids;
  for (const Variation& variation : variations) {
    for (const GemmProblem& problem : problems) {
      std::optional<GemmProblem> variant = variant_if_valid(problem, variation);
      if (variant && ids.insert(problem_id(*variant)).second) {
        variants.push_back(std::move(*variant));
      }
    }
  }
  return variants;
}

}  // namespace gpuvet
