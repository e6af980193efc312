add_library(gpuvet_reference STATIC
  error_bound.cpp
  expectation.cpp
  fp8.cpp
  host_array.cpp
  inputs.cpp
  output_check.cpp
  projection.cpp
  wrong_elements.cpp)
target_link_libraries(gpuvet_reference PUBLIC gpuvet_core PRIVATE Eigen3::Eigen)
