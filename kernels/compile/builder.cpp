#include "kernels/compile/builder.h"

namespace gpuvet::kernels {

std::vector<std::string> BuildJob::flags() const {
  if (architecture.starts_with("gfx")) {
    return {"-O3", "-Rpass-analysis=kernel-resource-usage"};
  }
  std::vector<std::string> words{"--ptxas-options=-v"};
  if (register_cap > 0) {
    words.push_back("--maxrregcount=" + std::to_string(register_cap));
  }
  return words;
}

}  // namespace gpuvet::kernels
