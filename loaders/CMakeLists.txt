add_library(gpuvet_loaders STATIC
  blas/blas_gemm.cpp
  blas/targets.cpp
  blas/xerbla.cpp
  call_watch.cpp
  cuda/apis.cpp
  cuda/cublas_gemm.cpp
  cuda/cublaslt_gemm.cpp
  cuda/device_nodes.cpp
  cuda/driver.cpp
  cuda/driver_device.cpp
  cuda/driver_problems.cpp
  cuda/nvml.cpp
  cuda/nvml_monitor.cpp
  cuda/specs.cpp
  cuda/target.cpp
  cuda/toolkit.cpp
  cuda/wheel_pairing.cpp
  custom/custom_gemm.cpp
  custom/target.cpp
  device.cpp
  device_nodes.cpp
  eigen/target.cpp
  gemm.cpp
  host_device.cpp
  library.cpp
  library_copies.cpp
  library_file.cpp
  library_search.cpp
  linear_layer.cpp
  opencl/clblast_gemm.cpp
  opencl/opencl.cpp
  opencl/opencl_device.cpp
  opencl/opencl_program.cpp
  opencl/pocl_cache.cpp
  opencl/target.cpp
  ordinary_problem.cpp
  pinning.cpp
  required_types.cpp
  rocm/agents.cpp
  rocm/apis.cpp
  rocm/device_nodes.cpp
  rocm/hip.cpp
  rocm/hipblaslt_gemm.cpp
  rocm/libraries.cpp
  rocm/rocblas_gemm.cpp
  rocm/smi.cpp
  rocm/specs.cpp
  rocm/target.cpp
  rocm/tensile_files.cpp
  target.cpp)
target_link_libraries(gpuvet_loaders PUBLIC gpuvet_core PRIVATE Eigen3::Eigen)
# A BLAS finds our error handlers only if the executable exports them.
target_link_options(gpuvet_loaders INTERFACE
  LINKER:--export-dynamic-symbol=xerbla_ LINKER:--export-dynamic-symbol=cblas_xerbla)

configure_file(custom/gemm.h "${PROJECT_BINARY_DIR}/include/gpuvet/gemm.h" COPYONLY)
install(FILES custom/gemm.h DESTINATION include/gpuvet)
