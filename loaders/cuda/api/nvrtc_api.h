#pragma once

#include <cstddef>

#include "loaders/common/api_table.h"

namespace gpuvet::cuda {

// clang-format off
#define GPUVET_NVRTC_FUNCTIONS(X)                                                             \
  X(version,         nvrtcVersion,           required, int(int*, int*))                       \
  X(error_string,    nvrtcGetErrorString,    required, const char*(int))                      \
  X(create_program,  nvrtcCreateProgram,     required,                                        \
    int(void**, const char*, const char*, int, const char**, const char**))                   \
  X(destroy_program, nvrtcDestroyProgram,    required, int(void**))                           \
  X(compile_program, nvrtcCompileProgram,    required, int(void*, int, const char**))         \
  X(log_size,        nvrtcGetProgramLogSize, required, int(void*, std::size_t*))              \
  X(log,             nvrtcGetProgramLog,     required, int(void*, char*))                     \
  X(ptx_size,        nvrtcGetPTXSize,        required, int(void*, std::size_t*))              \
  X(ptx,             nvrtcGetPTX,            required, int(void*, char*))                     \
  X(code_size,       nvrtcGetCUBINSize,      optional, int(void*, std::size_t*))              \
  X(code,            nvrtcGetCUBIN,          optional, int(void*, char*))
// clang-format on

struct NvrtcApi {
  GPUVET_FUNCTIONS(GPUVET_NVRTC_FUNCTIONS)

  std::string status_name(int status) const { return text_or_empty(error_string(status)); }
};

}  // namespace gpuvet::cuda
