#pragma once

// Opens one backend as ggml's registry would. The registry itself is in libggml, which is never
// loaded, because it starts every backend that it was linked with.

#include <string>
#include <vector>

#include "loaders/ggml/install/base.h"

namespace gpuvet::ggml {

/// Opens the build with the highest score for this machine, or else the first that has no score. A
/// linked backend exports `reg_function`, and one for loading at run time ggml_backend_init. Throws
/// LoadError.
Library open_backend(const std::string& name, const std::string& reg_function,
                     std::vector<LibraryCopy> files, const BaseLibrary& base,
                     const LoadContext& context);

/// Starts the backend, and returns its ggml_backend_reg_t, or null if it fails. Throws LoadError.
void* start_backend(const Library& backend, const std::string& reg_function,
                    const BaseLibrary& base);

/// The features that the backend was compiled with, such as {"AVX2", "1"}.
std::vector<std::pair<std::string, std::string>> features_of(const GgmlApi& api, void* reg);

}  // namespace gpuvet::ggml
