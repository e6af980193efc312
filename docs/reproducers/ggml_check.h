/* What the reproducers for ggml share. Each multiplies matrices of ones. */
#pragma once

#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <stdio.h>
#include <stdlib.h>

static struct ggml_context* new_context(void) {
  return ggml_init((struct ggml_init_params){.mem_size = 1 << 20, .no_alloc = true});
}

/* Sets every element in row i of `tensor` to value_of(i), counting on through the matrices. */
static void fill_rows(struct ggml_tensor* tensor, float (*value_of)(int64_t row)) {
  float* values = malloc(ggml_nelements(tensor) * sizeof(float));
  void* blocks = malloc(ggml_nbytes(tensor));
  for (int64_t i = 0; i < ggml_nelements(tensor); ++i) {
    values[i] = value_of(i / tensor->ne[0]);
  }
  ggml_quantize_chunk(tensor->type, values, blocks, 0, ggml_nrows(tensor), tensor->ne[0], NULL);
  ggml_backend_tensor_set(tensor, blocks, 0, ggml_nbytes(tensor));
  free(blocks);
  free(values);
}

static float one(int64_t row) {
  (void)row;
  return 1;
}

/* Computes `product`, and returns 0 if every element is within 1% of `expected`. */
static int check(ggml_backend_t backend, struct ggml_tensor* product, float expected) {
  if (!ggml_backend_supports_op(backend, product)) {
    puts("the backend declines the product, as it may");
    return 0;
  }
  struct ggml_cgraph* graph = ggml_new_graph(new_context());
  ggml_build_forward_expand(graph, product);
  ggml_backend_tensor_memset(product, 0, 0, ggml_nbytes(product));
  ggml_backend_graph_compute(backend, graph);

  int wrong = 0;
  for (int64_t i = 0; i < ggml_nelements(product); ++i) {
    float got = 0;
    ggml_backend_tensor_get(product, &got, i * sizeof(float), sizeof(float));
    if (!(got > 0.99F * expected && got < 1.01F * expected) && wrong++ == 0) {
      printf("element %d: expected %g, got %g\n", (int)i, expected, got);
    }
  }
  printf("%d of %d elements are wrong\n", wrong, (int)ggml_nelements(product));
  return wrong != 0;
}
