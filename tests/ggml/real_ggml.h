#pragma once

#include "tests/support/real_stacks.h"

namespace gpuvet::test {

/// The prefix of one of conda-forge's builds of llama.cpp.
inline fs::path llama_cpp(int build = 9222) {
  return real_stacks / ("ggml-" + std::to_string(build));
}

/// The manifest of one of conda-forge's builds of Mesa's lavapipe.
inline fs::path lavapipe(const std::string& version = "26.2.3") {
  return real_stacks / ("mesa-" + version) / "share/vulkan/icd.d/lvp_icd.x86_64.json";
}

}  // namespace gpuvet::test
