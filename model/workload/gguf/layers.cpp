#include "model/workload/gguf/layers.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/shapes_file/cells.h"
#include "model/workload/gguf/files.h"
#include "model/workload/gguf/tensor_types.h"
#include "model/workload/gguf/tensor_use.h"
#include "model/workload/workload_builder.h"

namespace gpuvet::gguf {
namespace {

/// llama.cpp's default for --ubatch-size: the most tokens that it gives a layer at once.
constexpr std::int64_t micro_batch = 512;

/// The tensors that differ only in their block.
struct EqualTensors {
  Tensor first;
  TensorUse use;
  std::int64_t count = 0;
};

bool is_left_out(TensorRole role) {
  return role == TensorRole::not_multiplied || role == TensorRole::other_modality ||
         role == TensorRole::task_head || role == TensorRole::draft;
}

void check_model(const Header& header, const ModelOptions& options) {
  if (!is_model(header)) {
    throw UsageError(
        "it is an adapter, a multimodal projector or an importance matrix; give the GGUF file of "
        "the language model itself");
  }
  if (options.tensor_parallel.value_or(1) > 1) {
    throw UsageError(
        "--tensor-parallel does not apply to a GGUF model. By default, llama.cpp gives each GPU "
        "whole layers, so their sizes are the same on any number of GPUs");
  }
  std::set<std::string_view> names;
  for (const Tensor& tensor : header.tensors) {
    if (!names.insert(tensor.name).second) {
      throw UsageError(fmt::format("it has two tensors called '{}'", single_line(tensor.name)));
    }
  }
}

class LayerReader {
 public:
  LayerReader(const Header& header, const ModelOptions& options) : header_(header) {
    group_tensors();
    const std::vector<std::int64_t> token_counts =
        options.tokens.empty() ? std::vector<std::int64_t>{1, 32, micro_batch} : options.tokens;
    for (const std::int64_t tokens : token_counts) {
      for (const EqualTensors& tensors : layers_) {
        add_layer(tensors, tokens);
      }
    }
    add_notes(std::ranges::max(token_counts));
  }

  UserWorkload finish() && { return std::move(builder_).finish(); }

 private:
  void group_tensors() {
    const std::vector<TensorUse> uses = uses_of_tensors(header_);
    std::map<std::tuple<std::string, TensorRole, std::uint32_t, decltype(Tensor::sizes)>,
             std::size_t>
        index_of;
    for (std::size_t i = 0; i < uses.size(); ++i) {
      const Tensor& tensor = header_.tensors[i];
      roles_.insert(uses[i].role);
      if (is_left_out(uses[i].role)) {
        continue;
      }
      const auto [entry, is_new] = index_of.try_emplace(
          {uses[i].layer, uses[i].role, tensor.ggml_type, tensor.sizes}, layers_.size());
      if (is_new) {
        layers_.push_back({tensor, uses[i]});
      }
      ++layers_[entry->second].count;
    }
    if (layers_.size() > max_workload_rows) {
      throw UsageError(fmt::format("it has {} different layers, but the limit is {}",
                                   layers_.size(), max_workload_rows));
    }
    std::stable_partition(layers_.begin(), layers_.end(), [](const EqualTensors& tensors) {
      return tensors.use.role != TensorRole::head;
    });
  }

  /// Returns the layer without its type and storage.
  GemmProblem product_of(const EqualTensors& tensors, std::int64_t tokens) const {
    const auto [row_length, rows, matrices, fourth] = tensors.first.sizes;
    const TensorRole role = tensors.use.role;
    GemmProblem problem{.transpose_a = Transpose::yes, .shape = {rows, tokens, row_length}};
    if (role == TensorRole::experts || role == TensorRole::expert_inputs) {
      const std::int64_t used = header_.hyperparameter("expert_used_count").value_or(1);
      problem.layer = {.experts = matrices,
                       .experts_used = used,
                       .input_per_expert = role == TensorRole::expert_inputs && used > 1};
    } else {
      problem.batch = matrices * fourth;
      problem.batched = problem.batch > 1;
    }
    return problem;
  }

  void add_layer(const EqualTensors& tensors, std::int64_t tokens) {
    GemmProblem problem = product_of(tensors, tokens);
    const std::optional<DType> dtype = weight_type_of(tensors.first.ggml_type);
    if (tensors.use.role == TensorRole::unknown || !dtype) {
      builder_.add_uncovered(
          tensors.use.role == TensorRole::unknown
              ? "tensors whose use gpuvet does not know"
              : "weights in " + name_of_missing_type(tensors.first.ggml_type),
          single_line(fmt::format("{} {}", tensors.use.layer, to_string(problem.shape))),
          tensors.count, static_cast<double>(tensors.count) * problem.flops());
      return;
    }
    try {
      problem.dtype = *dtype;
      validate_sizes(problem);
      problem = with_storage(problem);
      validate(problem);
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("the tensor '{}' is not a valid layer: {}",
                                   single_line(tensors.first.name), error.what()));
    }
    builder_.add(problem, tensors.count, tensors.use.layer, count_of(tokens, "token"));
  }

  void add_notes(std::int64_t most_tokens) {
    const bool repeats_blocks =
        header_.hyperparameter("num_loops") > 1 || header_.hyperparameter("loop.count") > 1;
    const std::initializer_list<std::pair<bool, const char*>> notes{
        {true,
         "These are the products of the model's weight matrices in one forward pass. Biases and "
         "attention's own products are left out."},
        {roles_.contains(TensorRole::head),
         "The lm head gets every token. When llama.cpp only reads a prompt it needs just the last "
         "one."},
        {most_tokens > micro_batch,
         "llama.cpp cuts a prompt into micro-batches of 512 tokens. Its layers get more at once "
         "only with a larger --ubatch-size."},
        {roles_.contains(TensorRole::other_modality), "The vision or audio layers are left out."},
        {roles_.contains(TensorRole::task_head), "The model's pooler and task head are left out."},
        {roles_.contains(TensorRole::draft), "The multi-token prediction blocks are left out."},
        {repeats_blocks, "The model runs some blocks several times. Each is counted once."},
        {roles_.contains(TensorRole::unknown),
         "The FLOPs of a tensor of unknown use assume that every token is multiplied by all of "
         "it."}};
    for (const auto& [applies, note] : notes) {
      if (applies) {
        builder_.add_note(note);
      }
    }
  }

  const Header& header_;
  std::vector<EqualTensors> layers_;
  std::set<TensorRole> roles_;
  WorkloadBuilder builder_;
};

[[noreturn]] void reject_all_layers(const std::vector<UncoveredCalls>& uncovered) {
  if (uncovered.empty()) {
    throw UsageError("it has no weight matrix that a language model multiplies");
  }
  std::vector<std::string> reasons(uncovered.size());
  std::ranges::transform(uncovered, reasons.begin(), &UncoveredCalls::reason);
  std::vector<std::string> types(weight_formats.size());
  std::ranges::transform(weight_formats, types.begin(),
                         [](const WeightFormat& format) { return name_of(format.dtype); });
  throw UsageError(
      fmt::format("gpuvet can run none of its layers, which are: {}. It has the weight types {}",
                  join(reasons, "; "), join(types, ", ")));
}

}  // namespace

UserWorkload workload_of(const Header& header, const ModelOptions& options) {
  check_model(header, options);
  UserWorkload workload = LayerReader(header, options).finish();
  if (workload.rows.empty()) {
    reject_all_layers(workload.uncovered);
  }
  return workload;
}

}  // namespace gpuvet::gguf
