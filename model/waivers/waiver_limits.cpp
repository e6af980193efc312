#include "model/waivers/waiver_limits.h"

#include <algorithm>

namespace gpuvet {
namespace {

std::map<std::string, std::int64_t> limited_sizes_of(const GemmProblem& p) {
  const auto input_bytes = static_cast<std::int64_t>(format_of(input_of(p.dtype)).bytes);
  const auto output_bytes = static_cast<std::int64_t>(format_of(output_of(p.dtype)).bytes);
  const auto span_of_one = [](const MatrixView& view) { return view.lines() * view.storage.ld; };
  return {
      {"m", p.shape.m},
      {"n", p.shape.n},
      {"k", p.shape.k},
      {"batch", p.batch},
      {"ld", std::max({p.a.ld, p.b.ld, p.c.ld})},
      {"ld_bytes", std::max({p.a.ld * input_bytes, p.b.ld * input_bytes, p.c.ld * output_bytes})},
      {"stride",
       p.batch > 1 ? std::max({p.a.batch_stride, p.b.batch_stride, p.c.batch_stride}) : 0},
      {"elements",
       std::max({span_of_one(p.view_a()), span_of_one(p.view_b()), span_of_one(p.view_c())})}};
}

}  // namespace

std::vector<std::string> limit_names() {
  std::vector<std::string> names;
  for (const auto& [name, size] : limited_sizes_of({})) {
    names.push_back(name);
  }
  return names;
}

bool is_within(const GemmProblem& problem, const SizeLimits& limits) {
  const auto sizes = limited_sizes_of(as_column_major(problem));
  return std::ranges::all_of(limits, [&](const auto& limit) {
    const std::int64_t size = sizes.at(limit.first);
    return size >= limit.second.min.value_or(size) && size <= limit.second.max.value_or(size);
  });
}

}  // namespace gpuvet
