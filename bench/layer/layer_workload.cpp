#include "bench/layer/layer_workload.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "reference/generated/buffer_layout.h"
#include "reference/layer/layer_pattern.h"

namespace gpuvet::bench {
namespace {

constexpr double mebibyte = 1 << 20;
/// Each output takes several blocking copies to poison and check.
constexpr double max_timed_outputs = 64;

double output_bytes(const GemmProblem& layer) {
  return sizeof(float) * distinct_elements(layer.view_d());
}

double weight_bytes(const GemmProblem& layer, const MatrixView& weights) {
  const WeightFormat& format = weight_format_of(layer.dtype);
  return distinct_elements(weights) / static_cast<double>(format.block_elements) *
         static_cast<double>(format.block_bytes);
}

std::int64_t outputs_in(double bytes, const GemmProblem& layer) {
  return static_cast<std::int64_t>(std::clamp(bytes / output_bytes(layer), 1.0, max_timed_outputs));
}

/// The seed decides which experts the tokens choose, but not how many.
std::int64_t count_chosen_experts(const GemmProblem& layer) {
  if (layer.shape.n * layer.layer.experts > 1 << 24) {  // Too many to draw.
    return std::min(layer.layer.experts, layer.view_d().columns);
  }
  const LayerPattern pattern(layer, 0);
  return std::ssize(std::set(pattern.expert_ids().begin(), pattern.expert_ids().end()));
}

}  // namespace

double weight_bytes_read(const GemmProblem& layer) {
  MatrixView weights = layer.view_a();
  if (layer.layer.experts > 0) {
    weights.batch = count_chosen_experts(layer);
  }
  return weight_bytes(layer, weights);
}

double layer_bytes_moved(const GemmProblem& layer) {
  return weight_bytes_read(layer) + sizeof(float) * distinct_elements(layer.view_b()) +
         output_bytes(layer);
}

std::optional<LayerCopies> cold_copies(const GemmProblem& layer, std::uint64_t memory_bytes) {
  const auto memory = static_cast<double>(memory_bytes);
  const double wanted = std::min(512 * mebibyte, memory / 8);  // As for a GEMM.
  const double read = weight_bytes_read(layer);
  // A GPU idles while the outputs are poisoned, and would leave its steady state if that took long.
  const std::int64_t timed_outputs = outputs_in(32 * mebibyte, layer);
  // A copy that shares the warm-up call's output is never timed, so it does not count.
  double needed = std::ceil(wanted / read);
  needed += needed > 1 ? std::ceil(needed / static_cast<double>(timed_outputs)) : 0;
  // Each copy is a graph to build and a tensor to upload, with the experts that go unread.
  const double fitting =
      std::min(4096 * mebibyte, memory / 4) / weight_bytes(layer, layer.view_a());
  const auto count = static_cast<std::int64_t>(std::clamp(std::min(needed, fitting), 1.0, 1024.0));

  const std::int64_t most = timed_outputs + 1;
  const std::int64_t passes = (count + most - 1) / most;
  const std::int64_t outputs =
      std::max<std::int64_t>(passes > 1 ? count / passes : most / count * count, 2);
  const std::int64_t weights = passes > 1 ? outputs * passes : count;
  if (static_cast<double>(std::max<std::int64_t>(weights - passes, 1)) * read < wanted / 4) {
    return std::nullopt;
  }
  return LayerCopies{weights, outputs};
}

LayerCopies warm_copies(const GemmProblem& layer) {
  return {.outputs = outputs_in(mebibyte / 2, layer) + 1};
}

LayerWorkload::LayerWorkload(const DeviceSite& site, std::unique_ptr<Layer> layer,
                             GemmProblem problem, LayerCopies copies, std::uint64_t seed)
    : Workload(site),
      layer_(std::move(layer)),
      problem_(std::move(problem)),
      seed_(seed),
      timed_outputs_(copies.outputs - 1),
      rotation_(std::max(copies.weights, copies.outputs) / copies.outputs * timed_outputs_) {}

void LayerWorkload::verify() {
  run_once(LayerTestData(problem_, LayerValues::exact, seed_),
           "in an untimed call on exact values");
  run_once(reals_.emplace(problem_, LayerValues::reals, seed_),
           "in an untimed call on the timed values");
}

void LayerWorkload::run_once(const LayerTestData& data, std::string_view when) {
  layer_->upload(data.inputs());
  layer_->poison_outputs();
  layer_->enqueue(0);
  accept(data, layer_->download(0), when);
  check_guards(when);
}

void LayerWorkload::accept(const LayerTestData& data, std::vector<float> output,
                           std::string_view when) {
  const LayerCheck check = data.check(output);
  if (check.defect) {
    throw WrongOutput(fmt::format("{}\n{}", *check.defect, when));
  }
  accepted_ = std::move(output);
  worst_error_ = std::max(worst_error_, check.worst_error);
}

void LayerWorkload::check_guards(std::string_view when) {
  if (!layer_->has_intact_guards()) {
    throw WrongOutput(fmt::format("the memory next to the output was overwritten\n{}", when));
  }
}

std::int64_t LayerWorkload::set_calls_per_sample(std::int64_t calls) {
  return std::min(calls, timed_outputs_);
}

void LayerWorkload::enqueue(CallKind kind) {
  if (kind == CallKind::warm_up) {
    layer_->enqueue(timed_outputs_);
    return;
  }
  // The rotation carries on from the last sample, whose weights may still be in the cache.
  const std::int64_t place = timed_calls_++ % rotation_;
  layer_->enqueue(place + place / timed_outputs_);  // Steps over the warm-up call's output.
  ++calls_since_poison_;
}

void LayerWorkload::poison_output() {
  layer_->poison_outputs();
  calls_since_poison_ = 0;
}

void LayerWorkload::check_output() {
  const std::int64_t checked = std::clamp<std::int64_t>(calls_since_poison_, 1, timed_outputs_);
  for (std::int64_t back = 1; back <= checked; ++back) {
    std::vector<float> output =
        layer_->download((timed_calls_ + timed_outputs_ - back) % timed_outputs_);
    // ggml does not promise the same bits from every call, but usually gives them.
    if (output != accepted_) {
      accept(reals_.value(), std::move(output), "in a timed call");
    }
  }
  check_guards("in a timed call");
}

/// The buffer decides which kernels run. Unlike a math mode, it does not forbid a comparison.
std::vector<AlgorithmRecord> LayerWorkload::list_algorithms() {
  return {{.name = layer_->weights_buffer()}};
}

std::map<std::string, double> LayerWorkload::readings() const {
  return {{"worst_error", worst_error_}};
}

}  // namespace gpuvet::bench
