#include "worker/registry.h"

#include <algorithm>

#include "core/lists.h"
#include "kernels/targets/targets.h"
#include "loaders/blas/targets.h"
#include "loaders/cuda/apis.h"
#include "loaders/cuda/target.h"
#include "loaders/custom/target.h"
#include "loaders/eigen/target.h"
#include "loaders/opencl/target.h"
#include "loaders/rocm/apis.h"
#include "loaders/rocm/target.h"

namespace gpuvet {

const std::vector<Target>& all_targets() {
  static const std::vector<Target> targets{
      cublas_target(),       //
      cublaslt_target(),     //
      tile_cuda_target(),    //
      rocblas_target(),      //
      hipblaslt_target(),    //
      tile_hip_target(),     //
      clblast_target(),      //
      tile_opencl_target(),  //
      openblas_target(),     //
      blis_target(),         //
      mkl_target(),          //
      blas_target(),         //
      eigen_target(),        //
      custom_target("custom", eigen_target()),
      custom_target("custom-cuda", tile_cuda_target()),
      custom_target("custom-hip", tile_hip_target()),
      custom_target("custom-opencl", tile_opencl_target()),
  };
  return targets;
}

std::vector<std::string> target_names() {
  std::vector<std::string> names;
  std::ranges::transform(all_targets(), std::back_inserter(names), &Target::name);
  return names;
}

const Target& target_named(const std::string& name) {
  return *std::ranges::find(all_targets(), name, &Target::name);
}

const std::vector<VendorApi>& all_apis() {
  static const std::vector<VendorApi> apis = [] {
    std::vector<VendorApi> list = cuda_apis();
    append_all(list, rocm_apis());
    return list;
  }();
  return apis;
}

const VendorApi& api_named(const std::string& name) {
  const auto api = std::ranges::find(all_apis(), name, &VendorApi::name);
  if (api == all_apis().end()) {
    throw UsageError("unknown API '" + name + "'");
  }
  return *api;
}

std::vector<LibrarySpec> driver_specs() {
  std::vector<LibrarySpec> specs;
  for (const VendorApi& api : all_apis()) {
    if (api.spec.driver_of) {
      specs.push_back(api.spec);
    }
  }
  return specs;
}

}  // namespace gpuvet
