#pragma once

// What is said when one of the libraries that come with NVIDIA's driver does not start.

#include <functional>
#include <optional>
#include <string>

#include "loaders/discovery/library.h"

namespace gpuvet::cuda {

/// Such as "580.95.05"; empty if the module is not loaded.
std::string kernel_driver(const LoadContext& context);

/// Such as "580.95.05", which only the file's name tells; empty if it does not.
std::string release_of(const LibraryInfo& library);

Diagnostic stub_problem(const Library& library);
Diagnostic mismatch_problem(const Library& library, const LoadContext& context);

/// What starting a copy showed.
enum class Trial { works, real, useless };

/// Throws the problem, with the call that showed it. For a stub or a mismatch it first starts the
/// copies that this one hides, by `try_copy`, and names the best.
[[noreturn]] void refuse_start(Diagnostic problem, const VendorError& call, const Library& library,
                               const LoadContext& context,
                               const std::function<Trial(const SharedLibrary&)>& try_copy);

}  // namespace gpuvet::cuda
