#pragma once

#include "loaders/kernel_device.h"
#include "loaders/opencl/opencl_api.h"

namespace gpuvet::opencl {

/// A kernel gets its dynamic shared memory as a last parameter, which a launch gives no value for.
/// Throws VendorError, with the compiler's log.
std::unique_ptr<Module> build_program(const OpenClApi& api, void* context, void* device,
                                      const std::string& source);

}  // namespace gpuvet::opencl
