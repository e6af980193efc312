#include "loaders/blas/xerbla.h"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "loaders/api/errors.h"

namespace {

thread_local std::optional<int> refused_argument;

}  // namespace

extern "C" {

[[gnu::visibility("default")]] void xerbla_(const char* /*routine*/, const int* position) {
  refused_argument = *position;
}

[[gnu::visibility("default")]] void cblas_xerbla(int position, const char* /*routine*/,
                                                 const char* /*format*/, ...) {
  refused_argument = position;
}
}

namespace gpuvet::blas {

void throw_if_xerbla_called() {
  if (const auto position = std::exchange(refused_argument, std::nullopt)) {
    throw VendorError(*position, fmt::format("GEMM refused its argument {}", *position));
  }
}

}  // namespace gpuvet::blas
