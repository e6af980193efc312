# Embeds each file of device/ as a string, named after its stem.
file(GLOB device_files CONFIGURE_DEPENDS device/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${device_files})
set(definitions "")
foreach(path IN LISTS device_files)
  cmake_path(GET path STEM name)
  file(READ "${path}" text)
  string(APPEND definitions "inline constexpr std::string_view ${name} = R\"code(${text})code\";\n")
endforeach()
configure_file(device_sources.inc.in generated/device_sources.inc @ONLY)

add_library(gpuvet_kernels STATIC
  catalog.cpp
  compile/builder.cpp
  compile/compiler_support.cpp
  compile/image_file.cpp
  compile/image_supply.cpp
  compile/offline_builder.cpp
  compile/toolchain.cpp
  compile/usage.cpp
  occupancy/architecture.cpp
  occupancy/model.cpp
  targets/cuda_target.cpp
  targets/gemm_launches.cpp
  targets/hip_target.cpp
  targets/kernel_backend.cpp
  targets/module_backend.cpp
  targets/opencl_target.cpp
  targets/own_gemm.cpp)
target_include_directories(gpuvet_kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(gpuvet_kernels PUBLIC gpuvet_loaders)
