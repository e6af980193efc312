#pragma once

// Where NVIDIA's libraries are installed, and what each must export.

#include "loaders/discovery/device_nodes.h"
#include "loaders/discovery/library_copies.h"

namespace gpuvet::cuda {

DeviceNodes device_nodes();

InstallRoots toolkit_roots();

LibrarySpec driver_spec();
LibrarySpec nvml_spec();
LibrarySpec runtime_spec();
LibrarySpec cublas_spec();
LibrarySpec cublaslt_spec();
LibrarySpec nvrtc_spec();

}  // namespace gpuvet::cuda
