// A BLAS that only identifies itself, in the way of the build that its macro names. LIKE_OTHERS is
// FlexiBLAS, and has the symbols by which the targets for BLIS and MKL know their libraries.

#include <cstdint>
#include <cstdio>

#pragma GCC visibility push(default)
extern "C" {

#ifdef LIKE_SCIPY
void scipy_cblas_sgemm() {}
void scipy_cblas_dgemm() {}
const char* scipy_openblas_get_config() {
  return "OpenBLAS 0.3.28 DYNAMIC_ARCH";
}
#else
void cblas_sgemm() {}
void cblas_dgemm() {}
#endif

#ifdef LIKE_OTHERS
const char* bli_info_get_version_str() {
  return "AOCL-BLAS 5.0";
}
void MKL_Get_Version_String() {}
int flexiblas_current_backend(char* name, std::size_t room) {
  return std::snprintf(name, room, "OPENBLAS-OPENMP");
}
void flexiblas_get_version(int* major, int* minor, int* patch) {
  *major = 3;
  *minor = 4;
  *patch = 5;
}
#endif

#ifdef LIKE_ILP64
std::int64_t isamax_(const std::int64_t* count) {
  return *count < 1 ? 0 : *count;
}
#endif
}
#pragma GCC visibility pop
