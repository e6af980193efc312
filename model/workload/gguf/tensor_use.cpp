#include "model/workload/gguf/tensor_use.h"

#include <algorithm>

#include "core/text/text.h"
#include "model/shapes_file/cells.h"

namespace gpuvet::gguf {
namespace {

/// A name such as "blk.7.attn_q.weight", or "enc.blk.7.attn_q.weight" in an encoder-decoder.
struct TensorName {
  std::string stack;  // "enc", "dec" or empty.
  std::optional<std::int64_t> block;
  std::string kind;  // "attn_q".
  std::string suffix;
};

TensorName parse_tensor_name(const std::string& text) {
  std::vector<std::string> words = split(text, '.');
  TensorName name;
  if (words.size() > 1 && is_one_of(words.back(), "weight bias scale input_scale")) {
    name.suffix = words.back();
    words.pop_back();
  }
  if (words.size() > 1 && is_one_of(words.front(), "enc dec")) {
    name.stack = words.front();
    words.erase(words.begin());
  }
  if (words.size() > 2 && words.front() == "blk") {
    name.block = parse_integer(words[1]);
    words.erase(words.begin(), words.begin() + 2);
  }
  name.kind = join(words, ".");
  return name;
}

/// True for the tensors that can have the shape of a matrix, but are looked up, convolved, added or
/// multiplied element by element. The LLM_TENSOR_INFOS table of llama.cpp has each one's operation.
bool is_never_multiplied(const TensorName& name) {
  const std::string last_word = name.kind.substr(name.kind.find_last_of("._") + 1);
  return !(name.suffix.empty() || name.suffix == "weight") ||
         is_one_of(last_word, "norm embd conv conv1d ape tid2eid") ||
         name.kind.starts_with("ssm_conv1d") || name.kind.starts_with("time_mix_lerp") ||
         is_one_of(name.kind,
                   "token_types ssm_a ssm_d attn_rel_b cross_attn_rel_b time_mix_first "
                   "time_mix_decay");
}

/// The names that the rows of a config.json have.
std::string layer_name_of(const TensorName& name) {
  constexpr auto renamed = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"attn_output", "attn o"},
       {"attn_out", "attn o"},
       {"attn_kv_a_mqa", "attn kv_a"},
       {"ffn_gate_inp", "router"},
       {"ffn_gate_inp_shexp", "shared router"}});
  std::string layer = name.kind;
  if (const auto* found = std::ranges::find(renamed, layer, [](auto& pair) { return pair.first; });
      found != renamed.end()) {
    layer = found->second;
  } else if (layer.starts_with("ffn_") && layer.ends_with("_exps")) {
    layer = "expert " + replace_all(layer.substr(4), "_exps", "");
  } else if (layer.starts_with("ffn_") && layer.ends_with("_shexp")) {
    layer = "shared " + replace_all(layer.substr(4), "_shexp", "");
  } else if (const std::size_t underscore = layer.find('_');
             underscore != std::string::npos &&
             is_one_of(layer.substr(0, underscore), "attn ffn ssm")) {
    layer[underscore] = ' ';
  }
  return single_line(name.stack + ' ' + layer);
}

/// Returns the name of the output layer's tensor, or nullopt for an encoder or an embedding model.
std::optional<std::string> name_of_head(const Header& header) {
  if (is_one_of(header.architecture, "t5encoder llama-embed")) {  // Their files may still have one.
    return std::nullopt;
  }
  if (std::ranges::count(header.tensors, "output.weight", &Tensor::name) > 0) {
    return "output.weight";
  }
  const bool predicts_tokens = header.hyperparameter("attention.causal") != 0 &&
                               header.hyperparameter("pooling_type").value_or(0) == 0;
  return predicts_tokens ? std::optional<std::string>("token_embd.weight") : std::nullopt;
}

class TensorClassifier {
 public:
  explicit TensorClassifier(const Header& header)
      : header_(header),
        blocks_(header.hyperparameter("block_count").value_or(0)),
        head_(name_of_head(header)) {}

  TensorUse use_of(const Tensor& tensor) const {
    const TensorName name = parse_tensor_name(tensor.name);
    const TensorRole role = role_of(tensor, name);
    return {role, role == TensorRole::head ? "lm head" : layer_name_of(name)};
  }

 private:
  /// True if the block is among the last few, whose number is the value of `key`.
  bool is_among_last(const TensorName& name, const char* key) const {
    const std::int64_t count = header_.hyperparameter(key).value_or(0);
    return count > 0 && blocks_ > 0 && name.block >= blocks_ - count;
  }

  TensorRole role_of(const Tensor& tensor, const TensorName& name) const {
    const auto [row_length, rows, matrices, fourth] = tensor.sizes;
    if (!name.block && is_one_of(name.kind.substr(0, name.kind.find('.')), "v a mm resampler")) {
      return TensorRole::other_modality;
    }
    if (is_among_last(name, "nextn_predict_layers")) {
      return TensorRole::draft;
    }
    if (tensor.name == head_) {
      return matrices * fourth == 1 && row_length * rows > 0 ? TensorRole::head
                                                             : TensorRole::unknown;
    }
    // The shared expert's gate is a matrix of one row, which a file stores as a vector.
    const bool is_vector =
        std::ranges::count(tensor.sizes, 1) >= 3 && name.kind != "ffn_gate_inp_shexp";
    const bool reuses_cache =
        is_one_of(name.kind, "attn_k attn_v") && is_among_last(name, "attention.shared_kv_layers");
    if (is_vector || reuses_cache || is_never_multiplied(name) ||
        std::ranges::count(tensor.sizes, 0) > 0) {
      return TensorRole::not_multiplied;
    }
    if (name.suffix.empty() || fourth > 1) {
      return TensorRole::unknown;
    }
    if (!name.block) {
      return role_outside_blocks(name, matrices);
    }
    return role_in_block(name, matrices);
  }

  static TensorRole role_outside_blocks(const TensorName& name, std::int64_t matrices) {
    if (is_one_of(name.kind, "output cls cls.output dense_2 dense_3")) {
      return TensorRole::task_head;
    }
    if (is_one_of(name.kind, "altup_proj altup_unembd_proj")) {  // Of Gemma 3n.
      return TensorRole::batch;
    }
    return name.kind == "per_layer_model_proj" && matrices == 1 ? TensorRole::matrix
                                                                : TensorRole::unknown;
  }

  TensorRole role_in_block(const TensorName& name, std::int64_t matrices) const {
    if (name.kind.starts_with("ffn_") && name.kind.ends_with("_exps")) {
      const std::int64_t used = header_.hyperparameter("expert_used_count").value_or(0);
      if (header_.hyperparameter("expert_count") != matrices || used < 1 || used > matrices) {
        return TensorRole::unknown;
      }
      // Llama 4 applies the router's weights before the experts, and not after them.
      return name.kind == "ffn_down_exps" || header_.architecture == "llama4"
                 ? TensorRole::expert_inputs
                 : TensorRole::experts;
    }
    if (matrices > 1) {
      return is_one_of(name.kind, "attn_k_b attn_v_b") ? TensorRole::batch : TensorRole::unknown;
    }
    // Early files have a tensor such as ffn_up.3 for each expert. Only images use a vis_ tensor.
    const bool is_one_expert = parse_integer(split(name.kind, '.').back()).has_value();
    return is_one_expert                   ? TensorRole::unknown
           : name.kind.starts_with("vis_") ? TensorRole::other_modality
                                           : TensorRole::matrix;
  }

  const Header& header_;
  std::int64_t blocks_;
  std::optional<std::string> head_;
};

}  // namespace

std::vector<TensorUse> uses_of_tensors(const Header& header) {
  const TensorClassifier classifier(header);
  std::vector<TensorUse> uses(header.tensors.size());
  std::ranges::transform(header.tensors, uses.begin(),
                         [&](const Tensor& tensor) { return classifier.use_of(tensor); });
  return uses;
}

}  // namespace gpuvet::gguf
