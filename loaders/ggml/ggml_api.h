#pragma once

// libggml-base. ggml's structures change between releases, so tensors, graphs, buffers and devices
// are opaque here.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "loaders/common/api_table.h"

namespace gpuvet::ggml {

using Size = std::size_t;
using Count = std::int64_t;

/// ggml_init() takes this by value. It is the same in every release.
struct InitParams {
  Size mem_size;
  void* mem_buffer;
  bool no_alloc;
};

using LogCallback = void(int level, const char* text, void* user_data);

// What a registry's get_proc_address() may offer.
using SetThreadCount = void(void* backend, int threads);
using GetExtraBufferTypes = void**(void* device);
using GetSplitBufferType = void*(int main_device, const float* shares);
using NewThreadPool = void*(void* params);
using FreeThreadPool = void(void* pool);
using SetThreadPool = void(void* backend, void* pool);

/// Room for a ggml_threadpool_params, which only ggml reads and writes.
struct alignas(std::max_align_t) ThreadPoolParams {
  std::array<std::byte, 8192> bytes;
};

// clang-format off
#define GPUVET_GGML_UPSTREAM_FUNCTIONS(X)                                                          \
  X(version,          ggml_version,                      optional, const char*())                  \
  X(commit,           ggml_commit,                       optional, const char*())                  \
  X(log_set,          ggml_log_set,                      required, void(LogCallback*, void*))      \
  X(status_to_string, ggml_status_to_string,             required, const char*(int))               \
  X(type_size,        ggml_type_size,                    required, Size(int))                      \
  X(block_size,       ggml_blck_size,                    required, Count(int))                     \
  X(add_id,           ggml_add_id,                       optional,                                 \
    void*(void*, void*, void*, void*))                                                             \
  X(reg_dev_count,    ggml_backend_reg_dev_count,        required, Size(void*))                    \
  X(reg_dev_get,      ggml_backend_reg_dev_get,          required, void*(void*, Size))             \
  X(reg_get_proc_address, ggml_backend_reg_get_proc_address, required, void*(void*, const char*))  \
  X(dev_description,  ggml_backend_dev_description,      required, const char*(void*))             \
  X(dev_memory,       ggml_backend_dev_memory,           required, void(void*, Size*, Size*))      \
  X(dev_type,         ggml_backend_dev_type,             required, int(void*))                     \
  X(dev_reg,          ggml_backend_dev_backend_reg,      required, void*(void*))                   \
  X(dev_init,         ggml_backend_dev_init,             required, void*(void*, const char*))      \
  X(dev_buffer_type,  ggml_backend_dev_buffer_type,      required, void*(void*))                   \
  X(dev_host_buffer_type, ggml_backend_dev_host_buffer_type, required, void*(void*))               \
  X(dev_supports_op,  ggml_backend_dev_supports_op,      required, bool(void*, const void*))       \
  X(dev_supports_buft, ggml_backend_dev_supports_buft,   required, bool(void*, void*))             \
  X(dev_offload_op,   ggml_backend_dev_offload_op,       required, bool(void*, const void*))       \
  X(backend_free,     ggml_backend_free,                 required, void(void*))                    \
  X(synchronize,      ggml_backend_synchronize,          required, void(void*))                    \
  X(cpu_buffer_type,  ggml_backend_cpu_buffer_type,      required, void*())                        \
  X(buft_name,        ggml_backend_buft_name,            required, const char*(void*))             \
  X(buft_alloc_buffer, ggml_backend_buft_alloc_buffer,   required, void*(void*, Size))             \
  X(buft_alignment,   ggml_backend_buft_get_alignment,   required, Size(void*))                    \
  X(buft_max_size,    ggml_backend_buft_get_max_size,    required, Size(void*))                    \
  X(buft_is_host,     ggml_backend_buft_is_host,         required, bool(void*))                    \
  X(buffer_free,      ggml_backend_buffer_free,          required, void(void*))                    \
  X(buffer_name,      ggml_backend_buffer_name,          required, const char*(void*))             \
  X(buffer_base,      ggml_backend_buffer_get_base,      required, void*(void*))                   \
  X(buffer_set_usage, ggml_backend_buffer_set_usage,     required, void(void*, int))               \
  X(alloc_tensors,    ggml_backend_alloc_ctx_tensors_from_buft, required, void*(void*, void*))     \
  X(tensor_alloc,     ggml_backend_tensor_alloc,         required, int(void*, void*, void*))       \
  X(view_init,        ggml_backend_view_init,            required, int(void*))                     \
  X(tensor_set,       ggml_backend_tensor_set,           required,                                 \
    void(void*, const void*, Size, Size))                                                          \
  X(tensor_get,       ggml_backend_tensor_get,           required,                                 \
    void(const void*, void*, Size, Size))                                                          \
  X(tensor_copy,      ggml_backend_tensor_copy,          required, void(void*, void*))             \
  X(init,             ggml_init,                         required, void*(InitParams))              \
  X(free,             ggml_free,                         required, void(void*))                    \
  X(tensor_overhead,  ggml_tensor_overhead,              required, Size())                         \
  X(graph_overhead,   ggml_graph_overhead_custom,        required, Size(Size, bool))               \
  X(set_name,         ggml_set_name,                     required, void*(void*, const char*))      \
  X(new_tensor,       ggml_new_tensor_4d,                required,                                 \
    void*(void*, int, Count, Count, Count, Count))                                                 \
  X(view,             ggml_view_4d,                      required,                                 \
    void*(void*, void*, Count, Count, Count, Count, Size, Size, Size, Size))                       \
  X(reshape,          ggml_reshape_4d,                   required,                                 \
    void*(void*, void*, Count, Count, Count, Count))                                               \
  X(transpose,        ggml_transpose,                    required, void*(void*, void*))            \
  X(cont,             ggml_cont,                         required, void*(void*, void*))            \
  X(mul_mat,          ggml_mul_mat,                      required, void*(void*, void*, void*))     \
  X(mul_mat_id,       ggml_mul_mat_id,                   required,                                 \
    void*(void*, void*, void*, void*))                                                             \
  X(mul_mat_set_prec, ggml_mul_mat_set_prec,             required, void(void*, int))               \
  X(new_graph,        ggml_new_graph_custom,             required, void*(void*, Size, bool))       \
  X(graph_node_count, ggml_graph_n_nodes,                required, int(void*))                     \
  X(graph_node,       ggml_graph_node,                   required, void*(void*, int))              \
  X(op_description,   ggml_op_desc,                      required, const char*(const void*))       \
  X(build_forward,    ggml_build_forward_expand,         required, void(void*, void*))             \
  X(threadpool_params_init, ggml_threadpool_params_init, required, void(void*, int))

// ollama's copy of this function takes the number of tokens too, to decide on CUDA graphs.
// ggml's own ignores the extra argument.
#define GPUVET_GGML_FUNCTIONS(X)    \
  GPUVET_GGML_UPSTREAM_FUNCTIONS(X) \
  X(graph_compute_async, ggml_backend_graph_compute_async, required, int(void*, void*, int))

// The device types after CPU are left out: most of their numbers changed when IGPU was inserted.
#define GPUVET_GGML_CONSTANTS(X)                          \
  X(cpu_device,    GGML_BACKEND_DEVICE_TYPE_CPU,      0)  \
  X(any_usage,     GGML_BACKEND_BUFFER_USAGE_ANY,     0)  \
  X(weights_usage, GGML_BACKEND_BUFFER_USAGE_WEIGHTS, 1)  \
  X(compute_usage, GGML_BACKEND_BUFFER_USAGE_COMPUTE, 2)  \
  X(i8,            GGML_TYPE_I8,                      24) \
  X(i32,           GGML_TYPE_I32,                     26) \
  X(prec_f32,      GGML_PREC_F32,                     10) \
  X(alloc_failed,  GGML_STATUS_ALLOC_FAILED,          -2) \
  X(max_threads,   GGML_MAX_N_THREADS,                512) \
  X(log_warning,   GGML_LOG_LEVEL_WARN,               3)  \
  X(log_error,     GGML_LOG_LEVEL_ERROR,              4)  \
  X(log_continued, GGML_LOG_LEVEL_CONT,               5)
// clang-format on

struct GgmlApi {
  GPUVET_FUNCTIONS(GPUVET_GGML_FUNCTIONS)
  GPUVET_CONSTANTS(GPUVET_GGML_CONSTANTS)

  std::string status_name(int status) const { return text_or_empty(status_to_string(status)); }

  /// ggml cannot be asked how many types it has, and reads past its table for one that it lacks.
  /// ggml_add_id() arrived in the same commit as mxfp4.
  bool has_mxfp4() const { return static_cast<bool>(add_id); }
};

}  // namespace gpuvet::ggml
