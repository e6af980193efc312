/* With repacked weights, ggml's CPU backend quantises four rows of activations at a time, and takes
   them to be adjacent. It needs a build that repacks q4_0, such as one for AVX2. */
#include <ggml-cpu.h>

#include "ggml_check.h"

static float one_in_even_rows(int64_t row) {
  return row % 2 == 0;
}

int main(void) {
  enum { m = 8, n = 4, k = 32 };
  ggml_backend_t backend = ggml_backend_cpu_init();
  const ggml_backend_dev_get_extra_bufts_t get_extra =
      (ggml_backend_dev_get_extra_bufts_t)ggml_backend_reg_get_proc_address(
          ggml_backend_cpu_reg(), "ggml_backend_dev_get_extra_bufts");
  ggml_backend_buffer_type_t repacking = NULL; /* It comes after any other, such as AMX's. */
  for (ggml_backend_buffer_type_t* type = get_extra(ggml_backend_get_device(backend)); *type;
       ++type) {
    repacking = *type;
  }
  if (repacking == NULL) {
    puts("this build does not repack weights");
    return 0;
  }

  struct ggml_context* model = new_context();
  struct ggml_tensor* weights = ggml_new_tensor_2d(model, GGML_TYPE_Q4_0, k, m);
  ggml_backend_alloc_ctx_tensors_from_buft(model, repacking);
  if (weights->extra == NULL) {
    puts("this build does not repack q4_0");
    return 0;
  }

  struct ggml_context* context = new_context();
  struct ggml_tensor* rows = ggml_new_tensor_2d(context, GGML_TYPE_F32, k, 2 * n);
  struct ggml_tensor* even_rows = ggml_view_2d(context, rows, k, n, 2 * rows->nb[1], 0);
  struct ggml_tensor* product = ggml_mul_mat(context, weights, even_rows);
  ggml_backend_alloc_ctx_tensors(context, backend);
  fill_rows(weights, one);
  fill_rows(rows, one_in_even_rows);
  return check(backend, product, k);
}
