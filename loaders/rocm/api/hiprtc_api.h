#pragma once

#include <cstddef>

#include "loaders/common/api_table.h"

namespace gpuvet::rocm {

// clang-format off
#define GPUVET_HIPRTC_FUNCTIONS(X)                                                            \
  X(version,         hiprtcVersion,           required, int(int*, int*))                      \
  X(error_string,    hiprtcGetErrorString,    required, const char*(int))                     \
  X(create_program,  hiprtcCreateProgram,     required,                                       \
    int(void**, const char*, const char*, int, const char**, const char**))                   \
  X(destroy_program, hiprtcDestroyProgram,    required, int(void**))                          \
  X(compile_program, hiprtcCompileProgram,    required, int(void*, int, const char**))        \
  X(log_size,        hiprtcGetProgramLogSize, required, int(void*, std::size_t*))             \
  X(log,             hiprtcGetProgramLog,     required, int(void*, char*))                    \
  X(code_size,       hiprtcGetCodeSize,       required, int(void*, std::size_t*))             \
  X(code,            hiprtcGetCode,           required, int(void*, char*))
// clang-format on

struct HiprtcApi {
  GPUVET_FUNCTIONS(GPUVET_HIPRTC_FUNCTIONS)

  std::string status_name(int status) const { return text_or_empty(error_string(status)); }
};

}  // namespace gpuvet::rocm
