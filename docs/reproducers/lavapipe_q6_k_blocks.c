/* With strided activations, ggml first converts the weights to f16, in a shader that unrolls a loop
   over 256 blocks. On lavapipe, only the first 77 blocks of q6_K weights are converted. */
#include <ggml-vulkan.h>

#include "ggml_check.h"

int main(void) {
  enum { m = 96, n = 16, k = 256 };
  ggml_backend_t backend = ggml_backend_vk_init(0);
  struct ggml_context* context = new_context();
  struct ggml_tensor* weights = ggml_new_tensor_2d(context, GGML_TYPE_Q6_K, k, m);
  struct ggml_tensor* padded = ggml_new_tensor_2d(context, GGML_TYPE_F32, 2 * k, n);
  struct ggml_tensor* activations = ggml_view_2d(context, padded, k, n, padded->nb[1], 0);
  struct ggml_tensor* product = ggml_mul_mat(context, weights, activations);
  ggml_backend_alloc_ctx_tensors(context, backend);
  fill_rows(weights, one);
  fill_rows(padded, one);
  return check(backend, product, k);
}
