add_library(gpuvet_reference STATIC
  error_bound.cpp
  expectation.cpp
  fp8.cpp
  generated_gemm.cpp
  generator.cpp
  host_array.cpp
  inputs.cpp
  mismatch.cpp
  output_check.cpp
  projection.cpp
  wrong_elements.cpp)
target_link_libraries(gpuvet_reference PUBLIC gpuvet_core Threads::Threads PRIVATE Eigen3::Eigen)
# Their loops over whole matrices need the vectoriser, which -O2 leaves mostly off.
set_source_files_properties(generator.cpp mismatch.cpp PROPERTIES COMPILE_OPTIONS -O3)
