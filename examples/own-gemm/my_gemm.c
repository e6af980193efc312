/* A plain GEMM on the host, as a target for gpuvet. */

#include <gpuvet/gemm.h>

const struct gpuvet_gemm_info* gpuvet_gemm_describe(void) {
  static const struct gpuvet_gemm_info info = {.interface_version = GPUVET_GEMM_INTERFACE,
                                               .platform = GPUVET_HOST,
                                               .types = GPUVET_F32,
                                               .name = "my_gemm",
                                               .version = "1.0"};
  return &info;
}

static float* at(const struct gpuvet_matrix* matrix, int32_t transposed, int64_t member,
                 int64_t row, int64_t column) {
  return (float*)matrix->data + member * matrix->stride +
         (transposed ? row * matrix->ld + column : column * matrix->ld + row);
}

static void compute(const struct gpuvet_gemm_call* call, int64_t member, int64_t i, int64_t j) {
  float sum = 0;
  for (int64_t l = 0; l < call->k && call->alpha != 0; ++l) {
    sum += *at(&call->a, call->transpose_a, member, i, l) *
           *at(&call->b, call->transpose_b, member, l, j);
  }
  float* c = at(&call->c, 0, member, i, j);
  *c = (float)call->alpha * sum + (call->beta == 0 ? 0 : (float)call->beta * *c);
}

int gpuvet_gemm(const struct gpuvet_gemm_call* call) {
  for (int64_t member = 0; member < call->batch; ++member) {
    for (int64_t j = 0; j < call->n; ++j) {
      for (int64_t i = 0; i < call->m; ++i) {
        compute(call, member, i, j);
      }
    }
  }
  return GPUVET_SUCCESS;
}
