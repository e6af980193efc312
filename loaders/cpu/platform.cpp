#include "loaders/api/platform_descriptor.h"
#include "loaders/blas/targets.h"
#include "loaders/eigen/target.h"

namespace gpuvet::cpu {

PlatformDescriptor describe_platform() {
  return {
      .targets = {openblas_target(), blis_target(), mkl_target(), blas_target(), eigen_target()}};
}

}  // namespace gpuvet::cpu
