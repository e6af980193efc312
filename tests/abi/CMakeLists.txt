# Each test compiles one file when it runs, against whichever headers the machine has then.
foreach(api amdsmi blis cblas clblast cublas cublaslt cuda cudart ggml hip hipblaslt hiprtc mkl nvml
            nvrtc opencl rocblas rules vulkan)
  add_test(NAME self.abi.${api} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${api})
  set_tests_properties(self.abi.${api} PROPERTIES
    LABELS self SKIP_RETURN_CODE 77 ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
  list(APPEND sources ${api}.cpp)
endforeach()

# ci/real-stacks brings headers for these.
set_property(TEST self.abi.cuda self.abi.cudart self.abi.ggml self.abi.nvml self.abi.nvrtc
             APPEND PROPERTY LABELS real-stacks)

# Never built: it gives the linter their compile commands.
add_library(abi_sources OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(abi_sources PROPERTIES UNITY_BUILD OFF) # Vendors' headers clash.
target_include_directories(abi_sources PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(abi_sources PRIVATE __HIP_PLATFORM_AMD__)
