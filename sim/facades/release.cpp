#include "sim/facades/release.h"

#include "sim/engine/api.h"

// The only file that is compiled again for each library.
const int gpuvet::sim::library_release = GPUVET_SIM_RELEASE;
const int gpuvet::sim::library_soname = static_cast<int>(GPUVET_SIM_SONAME);

#ifdef GPUVET_SIM_STUB
gpuvet::sim::DriverCopy gpuvet::sim::library_copy{.is_stub = true};
#else
gpuvet::sim::DriverCopy gpuvet::sim::library_copy;
#endif

#ifdef GPUVET_SIM_BANNER
const char* const gpuvet::sim::stub_banner =
    "WARNING: this is a simulated stub library, made only to link against.";
#else
const char* const gpuvet::sim::stub_banner = nullptr;
#endif

namespace {

[[gnu::constructor]] void announce_library() {
  gpuvet::sim::engine::open_library(GPUVET_SIM_STEM, gpuvet::sim::library_copy);
}

}  // namespace

/// A loader that finds this symbol knows that the library is not the vendor's.
GPUVET_SIM_EXPORT int gpuvet_simulated() {
  return 1;
}
