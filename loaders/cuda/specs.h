#pragma once

// Where NVIDIA's libraries are installed, and what each must export.

#include "loaders/library_copies.h"

namespace gpuvet::cuda {

std::vector<std::string> device_nodes();
InstallRoots toolkit_roots();

LibrarySpec driver_spec();
LibrarySpec nvml_spec();
LibrarySpec runtime_spec();
LibrarySpec cublas_spec();
LibrarySpec cublaslt_spec();
LibrarySpec nvrtc_spec();

/// For a library that another asks for by this name.
LibrarySpec cublas_companion_spec(const std::string& soname);
LibrarySpec nvrtc_builtins_spec(const std::string& soname);

}  // namespace gpuvet::cuda
