#pragma once

// Where NVIDIA's libraries are installed, and what each must export.

#include "loaders/discovery/device_nodes.h"
#include "loaders/discovery/library_copies.h"

namespace gpuvet::cuda {

DeviceNodes device_nodes();

/// The beginnings of the variables that change how any kernel is launched, after `others`.
std::vector<std::string> launch_variables(std::vector<std::string> others = {});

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
