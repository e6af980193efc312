#pragma once

#include "loaders/api/gemm.h"
#include "loaders/common/api_table.h"
#include "loaders/custom/gemm.h"

namespace gpuvet::custom {

#define GPUVET_CUSTOM_FUNCTIONS(X)                                       \
  X(describe, gpuvet_gemm_describe, required, const gpuvet_gemm_info*()) \
  X(gemm, gpuvet_gemm, required, int(const gpuvet_gemm_call*))           \
  X(create, gpuvet_gemm_create, optional, int(void**, void*))            \
  X(destroy, gpuvet_gemm_destroy, optional, int(void*))

struct CustomApi {
  GPUVET_FUNCTIONS(GPUVET_CUSTOM_FUNCTIONS)

  static std::string status_name(int /*status*/) { return ""; }
};

/// Converts gpuvet_gemm_info::types to a list.
std::vector<DType> types_in(std::int32_t bits);

/// `api` and `info` must outlive the result.
std::unique_ptr<Gemm> create_custom_gemm(const CustomApi& api, const gpuvet_gemm_info& info,
                                         Stream& stream);

}  // namespace gpuvet::custom
