#pragma once

#include <string_view>

namespace gpuvet::sim {

/// True for two to four dot-separated numbers, such as "575.57.08", but not for a soname's "1".
bool is_driver_release(std::string_view text);

/// True if the kernel module has the library's release, or is from an earlier branch.
bool runs_on_kernel_driver(std::string_view library, std::string_view kernel);

}  // namespace gpuvet::sim
