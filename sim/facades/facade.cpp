#include "sim/facades/facade.h"

namespace gpuvet::sim {

constinit LibraryState library_state;

namespace {

[[gnu::constructor]] void announce_library() {
  library_state.is_stub = library_is_stub;
  engine::open_library(library_stem, library_state);
}

}  // namespace

/// A loader that finds this symbol knows that the library is simulated.
GPUVET_SIM_EXPORT int gpuvet_simulated() {
  return 1;
}

}  // namespace gpuvet::sim
