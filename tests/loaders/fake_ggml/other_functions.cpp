// Every function that gpuvet declares and base.cpp does not define. Each aborts, as ggml does when
// it has no kernel for a GPU.

#include <cstdlib>

#include "loaders/ggml/ggml_api.h"

#define GPUVET_ABORTING_FUNCTION(member, symbol, ...) \
  extern "C" [[gnu::weak]] void symbol() {            \
    std::abort();                                     \
  }

GPUVET_GGML_FUNCTIONS(GPUVET_ABORTING_FUNCTION)
GPUVET_ABORTING_FUNCTION(l2_norm, ggml_l2_norm, optional)
