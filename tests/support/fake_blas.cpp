// A BLAS with only the Fortran interface and no argument checks.

#include <cmath>
#include <csignal>
#ifdef FAKE_HANGS_SECOND_TIME
#include <filesystem>
#include <thread>
#endif

namespace {

template <class T>
void gemm(char op_a, char op_b, int m, int n, int k, T alpha, const T* a, int lda, const T* b,
          int ldb, T beta, T* c, int ldc) {
#ifdef FAKE_SKIPS_REPEATS
  if (!std::isnan(c[0])) {  // Only the first call after C was poisoned does any work.
    return;
  }
#endif
#ifdef FAKE_CRASHES_AT_ONE
  if (n == 1) {
    std::raise(SIGSEGV);
  }
#endif
#ifdef FAKE_HANGS_SECOND_TIME
  static const bool is_first_process = std::filesystem::create_directory("called");
  if (!is_first_process) {
    std::this_thread::sleep_for(std::chrono::hours(24));
  }
#endif
#ifdef FAKE_SKIPS_ZERO_COLUMNS
  while (op_b == 'N' && n > 1 && k > 1 && b[(n - 1L) * ldb] == 0 && b[(n - 1L) * ldb + 1] == 0) {
    --n;  // C's last column is then neither scaled nor written.
  }
#endif
#ifdef FAKE_ASSUMES_GRAM_MATRIX
  if (a == b && op_a == 'N') {
    op_b = 'T';
  }
#endif
#ifdef FAKE_SCALES_PADDING
  if (ldc > m) {
    c[m] *= beta;
  }
#endif
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < m; ++i) {
      T sum = 0;
      for (int l = 0; l < k; ++l) {
        sum +=
            a[op_a == 'N' ? i + l * lda : l + i * lda] * b[op_b == 'N' ? l + j * ldb : j + l * ldb];
      }
      c[i + j * ldc] = alpha * sum + (beta == 0 ? 0 : beta * c[i + j * ldc]);
    }
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

#define GEMM(name, T)                                                                              \
  void name(const char* op_a, const char* op_b, const int* m, const int* n, const int* k,          \
            const T* alpha, const T* a, const int* lda, const T* b, const int* ldb, const T* beta, \
            T* c, const int* ldc, unsigned long /*length_a*/, unsigned long /*length_b*/) {        \
    gemm(*op_a, *op_b, *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);                      \
  }
GEMM(sgemm_, float)
GEMM(dgemm_, double)

#ifdef FAKE_WIDE_INTEGERS
const char* openblas_get_config() {
  return "OpenBLAS 0.3.21 USE64BITINT";
}
#endif
}
#pragma GCC visibility pop
