#include "sim/facades/release.h"

namespace gpuvet::sim {

const int library_release = GPUVET_SIM_RELEASE;
const int library_soname = static_cast<int>(GPUVET_SIM_SONAME);
const char* const library_stem = GPUVET_SIM_STEM;
const bool library_is_stub = GPUVET_SIM_STUB;

#ifdef GPUVET_SIM_BANNER
const char* const stub_banner =
    "WARNING: this is a simulated stub library, made only to link against.";
#else
const char* const stub_banner = nullptr;
#endif

}  // namespace gpuvet::sim
