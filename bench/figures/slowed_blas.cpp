// The system's OpenBLAS made slower: each call then spins for SLOWED_PERCENT of its own time.

#include <chrono>

#include <dlfcn.h>

namespace {

constexpr int slowed_percent = SLOWED_PERCENT;

template <class T>
using GemmFunction = void(int, int, int, int, int, int, T, const T*, int, const T*, int, T, T*,
                          int);

template <class T>
GemmFunction<T>* real(const char* name) {
  return reinterpret_cast<GemmFunction<T>*>(::dlsym(::dlopen("libopenblas.so.0", RTLD_NOW), name));
}

void slowed(const auto& call) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  call();
  const auto end = Clock::now();
  while (Clock::now() < end + (end - start) * slowed_percent / 100) {
  }
}

}  // namespace

#define SLOWED_GEMM(name, T)                                                                 \
  extern "C" [[gnu::visibility("default")]] void name(                                       \
      int layout, int op_a, int op_b, int m, int n, int k, T alpha, const T* a, int lda,     \
      const T* b, int ldb, T beta, std::add_pointer_t<T> c, int ldc) {                       \
    static auto* const gemm = real<T>(#name);                                                \
    slowed([&] { gemm(layout, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc); }); \
  }
SLOWED_GEMM(cblas_sgemm, float)
SLOWED_GEMM(cblas_dgemm, double)
