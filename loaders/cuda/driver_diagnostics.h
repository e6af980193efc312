#pragma once

// Diagnostics for NVIDIA's driver libraries (libcuda and NVML) when they fail to start.

#include <functional>
#include <optional>
#include <string>

#include "loaders/discovery/library.h"

namespace gpuvet::cuda {

/// Such as "580.95.05"; empty if the module is not loaded.
std::string kernel_driver(const LoadContext& context);

/// The release in the file's name, such as "580.95.05"; empty if there is none.
std::string release_of(const LibraryInfo& library);

Diagnostic diagnose_stub(const Library& library);
Diagnostic diagnose_mismatch(const Library& library, const LoadContext& context);

/// The result of initialising one copy of a driver library.
enum class InitResult { ok, failed, unusable };

/// Throws the diagnostic, with the failed call added. For a stub or a version mismatch, it first
/// tries the shadowed copies with `try_copy` and names the best.
[[noreturn]] void throw_start_failure(
    Diagnostic diagnostic, const VendorError& call, const Library& library,
    const LoadContext& context, const std::function<InitResult(const SharedLibrary&)>& try_copy);

}  // namespace gpuvet::cuda
