#pragma once

// What llama.cpp does with each tensor of a model. A file does not say, so this follows from the
// tensor's shape and from GGUF's standard names, as it does in llama.cpp's own loader.

#include "model/workload/gguf/header.h"

namespace gpuvet::gguf {

enum class TensorRole {
  // Multiplied by every token:
  matrix,
  head,           // The output layer.
  batch,          // Several matrices, such as one for each head of multi-head latent attention.
  experts,        // A matrix for each expert. A token's experts all read the same input.
  expert_inputs,  // The same, but each of a token's experts has an input of its own.
  // Left out:
  not_multiplied,  // Such as a norm, a bias, a convolution or an embedding table.
  other_modality,  // Part of a vision or audio encoder.
  task_head,       // A pooler or a classifier, which gets one token of each sequence.
  draft,           // Predicts further tokens, and runs only for speculative decoding.
  // It may be multiplied, but the header does not show how.
  unknown,
};

struct TensorUse {
  TensorRole role = TensorRole::not_multiplied;
  std::string layer;  // The same in every block, such as "attn q". It is text from the file.
};

/// Returns the use of each of the header's tensors.
std::vector<TensorUse> uses_of_tensors(const Header& header);

}  // namespace gpuvet::gguf
