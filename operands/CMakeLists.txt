add_library(gpuvet_operands STATIC
  device_operands.cpp
  gemm_buffers.cpp
  host_operands.cpp
  open_operands.cpp)
target_link_libraries(gpuvet_operands PUBLIC gpuvet_kernels gpuvet_reference)
