/* With cooperative matrices on lavapipe, part of this product is never written. ggml's shader
   stores a partial tile between subgroup barriers; lavapipe_subgroup_barrier.c shows the cause. */
#include <ggml-vulkan.h>

#include "ggml_check.h"

int main(void) {
  enum { m = 36, n = 16, k = 64 };
  ggml_backend_t backend = ggml_backend_vk_init(0);
  struct ggml_context* context = new_context();
  struct ggml_tensor* weights = ggml_new_tensor_2d(context, GGML_TYPE_F32, k, m);
  struct ggml_tensor* activations = ggml_new_tensor_2d(context, GGML_TYPE_F32, k, n);
  struct ggml_tensor* product = ggml_mul_mat(context, weights, activations);
  ggml_backend_alloc_ctx_tensors(context, backend);
  fill_rows(weights, one);
  fill_rows(activations, one);
  return check(backend, product, k);
}
