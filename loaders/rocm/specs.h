#pragma once

// Where AMD's libraries are installed, and what each must export.

#include "loaders/discovery/device_nodes.h"
#include "loaders/discovery/library_copies.h"

namespace gpuvet::rocm {

DeviceNodes device_nodes();

InstallRoots rocm_roots();

LibrarySpec hip_spec();
LibrarySpec hiprtc_spec();
LibrarySpec rocblas_spec();
LibrarySpec hipblaslt_spec();
LibrarySpec smi_spec();

}  // namespace gpuvet::rocm
