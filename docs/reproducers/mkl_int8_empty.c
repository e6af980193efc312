/* With k = 0 and beta = 0, C must become 0. For one row with a longer lda, MKL leaves it alone. */
#include <stdint.h>
#include <stdio.h>

#include "cblas.h"

enum { one_offset = 173 };

void cblas_gemm_s8u8s32(int layout, int op_a, int op_b, int offsets, int m, int n, int k,
                        float alpha, const void* a, int lda, int8_t offset_a, const void* b,
                        int ldb, int8_t offset_b, float beta, int32_t* c, int ldc,
                        const int32_t* offset_c);

int main(void) {
  const int8_t unused[4] = {0};
  const int32_t no_offset = 0;
  int32_t c = 7;
  cblas_gemm_s8u8s32(column_major, no_transpose, no_transpose, one_offset, 1, 1, 0, 1, unused, 4, 0,
                     unused, 1, 0, 0, &c, 1, &no_offset);
  printf("expected 0, got %d\n", c);
  return c != 0;
}
