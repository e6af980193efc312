#if __has_include(<ggml-backend.h>)

#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <ggml-cpu.h>

#include "loaders/ggml/ggml_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet::ggml;
using abi_check::same_abi;

GPUVET_GGML_UPSTREAM_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_GGML_CONSTANTS(GPUVET_CHECK_CONSTANT)

static_assert(sizeof(InitParams) == sizeof(ggml_init_params));
GPUVET_CHECK_FIELD(InitParams, mem_size, ggml_init_params, mem_size)
GPUVET_CHECK_FIELD(InitParams, mem_buffer, ggml_init_params, mem_buffer)
GPUVET_CHECK_FIELD(InitParams, no_alloc, ggml_init_params, no_alloc)
static_assert(sizeof(ThreadPoolParams) >= sizeof(ggml_threadpool_params));

static_assert(same_abi<int(void*, void*), decltype(ggml_backend_graph_compute_async)>());
static_assert(same_abi<SetThreadCount*, ggml_backend_set_n_threads_t>());
static_assert(same_abi<GetExtraBufferTypes*, ggml_backend_dev_get_extra_bufts_t>());
static_assert(same_abi<GetSplitBufferType*, ggml_backend_split_buffer_type_t>());
static_assert(same_abi<NewThreadPool, decltype(ggml_threadpool_new)>());
static_assert(same_abi<FreeThreadPool, decltype(ggml_threadpool_free)>());
static_assert(same_abi<SetThreadPool, decltype(ggml_backend_cpu_set_threadpool)>());

#endif
