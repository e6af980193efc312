#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <string_view>

namespace gpuvet::sim {

/// The functions that share a prefix and a set of status codes.
struct ApiFamily {
  std::string_view prefix;
  int failure;  // The status for an internal or unknown error.
  int out_of_memory;
};

/// Returns null if the name is not a vendor's function.
inline const ApiFamily* family_of(std::string_view function) {
  static constexpr auto families = std::to_array<ApiFamily>({{"cublas", 14, 3},
                                                             {"cuda", 999, 2},
                                                             {"cu", 999, 2},
                                                             {"nvml", 999, 20},
                                                             {"nvrtc", 11, 1},
                                                             {"hipblas", 6, 2},
                                                             {"hiprtc", 11, 1},
                                                             {"hip", 999, 2},
                                                             {"rocblas", 6, 5},
                                                             {"amdsmi", 7, 15}});
  for (const ApiFamily& family : families) {
    const std::string_view rest = function.substr(std::min(family.prefix.size(), function.size()));
    if (function.starts_with(family.prefix) && !rest.empty() &&
        (rest[0] == '_' || std::isupper(static_cast<unsigned char>(rest[0])) != 0)) {
      return &family;
    }
  }
  return nullptr;
}

/// Returns "libcuda" for "libcuda.so.1", or an empty string if the library is not simulated.
inline std::string gpu_library_stem(const std::string& file) {
  static constexpr auto stems = std::to_array<std::string_view>(
      {"libcuda", "libnvidia-ml", "libcudart", "libcublas", "libcublasLt", "libnvrtc",
       "libnvrtc-builtins", "libamdhip64", "librocblas", "libhipblaslt", "libhiprtc",
       "libamd_smi"});
  const std::string stem = file.substr(0, file.find(".so"));
  return std::ranges::count(stems, stem) != 0 ? stem : "";
}

}  // namespace gpuvet::sim
