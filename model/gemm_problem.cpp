#include "model/gemm_problem.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/rounding.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

bool rows_adjacent(Layout layout, Transpose transpose) {
  return (layout == Layout::column_major) != is_transposed(transpose);
}

// cuBLAS requires non-zero strides, even between empty matrices.
std::int64_t tight_stride(const MatrixView& view) {
  return view.storage.ld * std::max<std::int64_t>(view.outer_size(), 1);
}

Storage padded_storage(MatrixView view, std::int64_t padding, std::int64_t multiple) {
  view.storage.ld = round_up(view.minimum_ld() + padding, multiple);
  return {.ld = view.storage.ld, .batch_stride = round_up(tight_stride(view) + padding, multiple)};
}

void require_range(std::string_view name, std::int64_t value, std::int64_t low, std::int64_t high) {
  if (value < low || value > high) {
    throw std::invalid_argument(
        fmt::format("{} is {}, but must be from {} to {}", name, value, low, high));
  }
}

void require_rule(bool holds, const char* rule) {
  if (!holds) {
    throw std::invalid_argument(rule);
  }
}

void validate_storage(std::string_view operand, const MatrixView& view,
                      bool may_broadcast = false) {
  if (!may_broadcast || view.storage.ld != 0) {
    require_range(fmt::format("ld{}", operand), view.storage.ld, view.minimum_ld(), max_dimension);
  }
  // Keeps every index within 64 bits.
  const std::int64_t max_stride = INT64_MAX / 2 / std::max<std::int64_t>(view.batch, 1);
  if (view.batch > 1) {
    require_range(fmt::format("the batch stride of {}", operand), view.storage.batch_stride, 0,
                  max_stride);
  }
}

void validate_features(const GemmProblem& p) {
  const bool has_scalar_scales = p.scale_a != 1 || p.scale_b != 1;
  require_rule(is_fp8(p.dtype) || !(has_scalar_scales || p.rowwise_scales), "only FP8 has scales");
  require_rule(is_fp8(p.dtype) || !p.fast_accumulation, "only FP8 has fast accumulation");
  require_rule(!p.rowwise_scales || !(has_scalar_scales || p.batched),
               "row-wise scales go with neither a scalar scale nor a batch");
  require_rule(
      p.batched || (p.batch_api == BatchApi::strided && p.epilogue.bias != Bias::per_batch),
      "only a batch has pointer arrays, groups, or a bias for each matrix");
  require_rule(p.epilogue == Epilogue{} || p.dtype != DType::int8, "int8 has no epilogue");
  require_rule(p.epilogue == Epilogue{} || p.batch_api == BatchApi::strided,
               "a batch with an epilogue must be strided");
}

void validate_group(const GemmProblem& problem) {
  validate_sizes(problem);
  validate_features(problem);
  validate_storage("a", problem.view_a());
  validate_storage("b", problem.view_b());
  validate_layer(problem);
  validate_storage("c", problem.view_c(), problem.d.has_value());
  const char* const output = problem.d ? "d" : "c";
  validate_storage(output, problem.view_d());

  MatrixView one_output = problem.view_d();
  one_output.batch = 1;
  one_output.storage.offset = 0;
  if (problem.batch > 1 && one_output.storage.batch_stride < one_output.extent()) {
    throw std::invalid_argument(fmt::format(
        "the batch stride of {} is {}, so outputs that span {} elements overlap or interleave",
        output, one_output.storage.batch_stride, one_output.extent()));
  }
}

}  // namespace

Shape parse_shape(std::string_view text) {
  const std::vector<std::string> parts = split(to_lower(text), 'x');
  const auto dimension = [&](std::size_t position) {
    const auto value = parts.size() == 3 ? parse_integer(trim(parts[position])) : std::nullopt;
    if (!value || *value < 1 || *value > max_dimension) {
      throw UsageError(
          fmt::format("bad shape '{}': write MxNxK with each from 1 to {}, as in 512x256x1024",
                      text, max_dimension));
    }
    return *value;
  };
  return {dimension(0), dimension(1), dimension(2)};
}

std::string to_string(const Shape& shape) {
  return fmt::format("{}x{}x{}", shape.m, shape.n, shape.k);
}

std::int64_t MatrixView::minimum_ld() const {
  return std::max<std::int64_t>(1, inner_size());
}

std::int64_t MatrixView::extent() const {
  return rows == 0 || columns == 0 || batch == 0 ? 0 : index(batch - 1, rows - 1, columns - 1) + 1;
}

MatrixView GemmProblem::view_a() const {
  const std::int64_t matrices = layer.experts > 0 ? layer.experts : batch / layer.broadcast;
  return {shape.m, shape.k, matrices, rows_adjacent(layout, transpose_a), a};
}

MatrixView GemmProblem::view_b() const {
  const std::int64_t columns = shape.n * (layer.input_per_expert ? layer.experts_used : 1);
  return {shape.k, columns, batch, rows_adjacent(layout, transpose_b), b};
}

MatrixView GemmProblem::view_c() const {
  return {shape.m, shape.n * layer.experts_used, batch, rows_adjacent(layout, Transpose::no), c};
}

MatrixView GemmProblem::view_d() const {
  return {shape.m, shape.n * layer.experts_used, batch, rows_adjacent(layout, Transpose::no),
          d.value_or(c)};
}

std::int64_t GemmProblem::bias_elements() const {
  return epilogue.bias == Bias::none
             ? 0
             : view_d().inner_size() * (epilogue.bias == Bias::per_batch ? batch : 1);
}

double GemmProblem::factor() const {
  return round_scalar(dtype, alpha) * round_scalar(dtype, scale_a) * round_scalar(dtype, scale_b);
}

double GemmProblem::flops() const {
  const auto of_group = [](const GemmProblem& group) {
    return 2.0 * static_cast<double>(group.shape.m) * static_cast<double>(group.shape.n) *
           static_cast<double>(group.shape.k) * static_cast<double>(group.batch) *
           static_cast<double>(group.layer.experts_used);
  };
  double all = of_group(*this);
  for (const GemmProblem& group : later_groups) {
    all += of_group(group);
  }
  return all;
}

std::vector<GemmProblem> groups_of(const GemmProblem& problem) {
  std::vector<GemmProblem> groups{problem};
  groups.front().later_groups.clear();
  append_all(groups, problem.later_groups);
  return groups;
}

GemmProblem join_groups(std::vector<GemmProblem> groups) {
  GemmProblem problem = std::move(groups.front());
  groups.erase(groups.begin());
  problem.later_groups = std::move(groups);
  return problem;
}

std::vector<GemmFeature> features_of(const GemmProblem& problem) {
  std::vector<GemmFeature> features;
  for (const auto& [feature, is_needed] :
       {std::pair{GemmFeature::out_of_place, problem.d.has_value()},
        {GemmFeature::broadcast_c, problem.d && problem.c.ld == 0},
        {GemmFeature::epilogue, problem.epilogue != Epilogue{}},
        {GemmFeature::bias_per_batch, problem.epilogue.bias == Bias::per_batch},
        {GemmFeature::pointer_array, problem.batch_api == BatchApi::pointer_array},
        {GemmFeature::grouped, problem.batch_api == BatchApi::grouped},
        {GemmFeature::rowwise_scales, problem.rowwise_scales},
        {GemmFeature::fast_accumulation, problem.fast_accumulation},
        {GemmFeature::device_scalars, problem.device_scalars}}) {
    if (is_needed) {
      features.push_back(feature);
    }
  }
  return features;
}

GemmProblem with_storage(GemmProblem problem, std::int64_t padding, std::int64_t multiple) {
  problem.a = padded_storage(problem.view_a(), padding, multiple);
  problem.b = padded_storage(problem.view_b(), padding, multiple);
  problem.c = padded_storage(problem.view_c(), padding, multiple);
  if (problem.d) {
    problem.d = problem.c;
  }
  return problem;
}

GemmProblem with_tight_strides(GemmProblem problem) {
  problem.a.batch_stride = tight_stride(problem.view_a());
  problem.b.batch_stride = tight_stride(problem.view_b());
  problem.c.batch_stride = tight_stride(problem.view_c());
  if (problem.d) {
    problem.d->batch_stride = tight_stride(problem.view_d());
  }
  return problem;
}

GemmProblem as_column_major(GemmProblem problem) {
  if (problem.layout == Layout::row_major) {
    problem.layout = Layout::column_major;
    std::swap(problem.shape.m, problem.shape.n);
    std::swap(problem.transpose_a, problem.transpose_b);
    std::swap(problem.a, problem.b);
    std::swap(problem.scale_a, problem.scale_b);
  }
  return problem;
}

void validate_sizes(const GemmProblem& problem) {
  require_range("m", problem.shape.m, 0, max_dimension);
  require_range("n", problem.shape.n, 0, max_dimension);
  require_range("k", problem.shape.k, 0, max_dimension);
  require_range("batch", problem.batch, problem.batched ? 0 : 1,
                problem.batched ? max_dimension : 1);
  const LayerOptions& layer = problem.layer;
  require_range("the number of experts", layer.experts, 0, max_dimension);
  require_range("the number of experts used", layer.experts_used, 1,
                max_dimension / std::max<std::int64_t>(problem.shape.n, 1));
  require_range("the broadcast", layer.broadcast, 1, max_dimension);
  require_range("the number of sequences", layer.sequences, 1, max_dimension);
}

void validate(const GemmProblem& problem) {
  const std::vector<GemmProblem> groups = groups_of(problem);
  std::ranges::for_each(groups, validate_group);
  if (groups.size() == 1) {
    return;
  }
  require_range("the number of groups", std::ssize(groups), 1, max_groups);
  for (const GemmProblem& group : groups) {
    require_rule(group.batch_api == BatchApi::grouped, "only a grouped batch has several groups");
    require_rule(group.dtype == problem.dtype && group.layout == problem.layout &&
                     group.alternate == problem.alternate &&
                     features_of(group) == features_of(problem),
                 "the groups can differ only in their sizes, transposes, storage, alpha and beta");
  }
}

std::string to_string(const GemmProblem& problem) {
  return fmt::format("{}_{}_{}{}_{}{}", name_of(problem.dtype), name_of(problem.layout),
                     name_of(problem.transpose_a), name_of(problem.transpose_b),
                     to_string(problem.shape),
                     problem.batched ? fmt::format("_batch{}", problem.batch) : "");
}

}  // namespace gpuvet
