/* If a matrix's rows are adjacent, ggml's Vulkan backend takes the batch's matrices to be adjacent
   too. So it misreads a view of the first rows of each head in a key-value cache. */
#include <ggml-vulkan.h>

#include "ggml_check.h"

enum { cache_rows = 16, m = 8, n = 1, k = 32, heads = 2 };

static float one_in_the_view(int64_t row) {
  return row % cache_rows < m;
}

int main(void) {
  ggml_backend_t backend = ggml_backend_vk_init(0);
  struct ggml_context* context = new_context();
  struct ggml_tensor* cache = ggml_new_tensor_3d(context, GGML_TYPE_F32, k, cache_rows, heads);
  struct ggml_tensor* keys =
      ggml_view_3d(context, cache, k, m, heads, cache->nb[1], cache->nb[2], 0);
  struct ggml_tensor* queries = ggml_new_tensor_3d(context, GGML_TYPE_F32, k, n, heads);
  struct ggml_tensor* product = ggml_mul_mat(context, keys, queries);
  ggml_backend_alloc_ctx_tensors(context, backend);
  fill_rows(cache, one_in_the_view);
  fill_rows(queries, one);
  return check(backend, product, k);
}
