#pragma once

// Where AMD's libraries are installed, and what each must export.

#include "loaders/library_copies.h"

namespace gpuvet::rocm {

std::vector<std::string> device_nodes();
InstallRoots rocm_roots();

LibrarySpec hip_spec();
LibrarySpec hiprtc_spec();
LibrarySpec rocblas_spec();
LibrarySpec hipblaslt_spec();
LibrarySpec smi_spec();

}  // namespace gpuvet::rocm
