#pragma once

// A family is a target that stands for all the backends of one install of ggml.

#include <string>

#include "core/enum_names.h"

namespace gpuvet {

/// What llama.cpp gives a backend to do.
enum class GgmlRole {
  cpu,   // Whatever the others decline, so it may decline nothing.
  blas,  // Large batches on the CPU. It declines the rest.
  gpu,   // The whole model, even if the device is a CPU, as lavapipe's is.
};

constexpr EnumNames<GgmlRole, 3> names_of(GgmlRole /*tag*/) {
  return {{{GgmlRole::cpu, "cpu"}, {GgmlRole::blas, "blas"}, {GgmlRole::gpu, "gpu"}}};
}

struct FamilyMember {
  std::string name;  // Such as "ggml-cuda". If it is not a target, gpuvet cannot test the backend.
  std::string file;  // One of its builds.
  /// True if the install's program would not load it, as ollama's Vulkan without OLLAMA_VULKAN=1.
  bool is_disabled = false;
};

}  // namespace gpuvet
