#pragma once

// Where AMD's libraries are installed, and what each must export.

#include "loaders/discovery/device_nodes.h"
#include "loaders/discovery/library_copies.h"

namespace gpuvet::rocm {

DeviceNodes device_nodes();

/// The beginnings of the variables that change how any kernel is launched, after `others`.
std::vector<std::string> launch_variables(std::vector<std::string> others = {});

InstallRoots rocm_roots();

LibrarySpec hip_spec();
LibrarySpec hiprtc_spec();
LibrarySpec rocblas_spec();
LibrarySpec hipblaslt_spec();
LibrarySpec smi_spec();

}  // namespace gpuvet::rocm
