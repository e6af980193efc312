# A ggml that loads and lists devices, but computes nothing. Tests copy its files into layouts.
add_library(fake_ggml_base SHARED loaders/fake_ggml/base.cpp loaders/fake_ggml/other_functions.cpp)
target_include_directories(fake_ggml_base PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(fake_ggml_base PROPERTIES OUTPUT_NAME ggml-base)
set(fake_ggml fake_ggml_base)

foreach(variant plain cuda12 cuda13)
  add_library(fake_ggml_${variant} MODULE loaders/fake_ggml/backend.cpp)
  target_link_libraries(fake_ggml_${variant} PRIVATE fake_ggml_base ${CMAKE_DL_LIBS})
  list(APPEND fake_ggml fake_ggml_${variant})
endforeach()

foreach(major 12 13)
  add_library(fake_cudart_${major} SHARED loaders/fake_ggml/runtime.cpp)
  set_target_properties(fake_cudart_${major} PROPERTIES OUTPUT_NAME cudart SUFFIX .so.${major})
  target_link_libraries(fake_ggml_cuda${major} PRIVATE -Wl,--no-as-needed fake_cudart_${major})
  list(APPEND fake_ggml fake_cudart_${major})
endforeach()

set_target_properties(${fake_ggml} PROPERTIES UNITY_BUILD OFF SKIP_BUILD_RPATH ON
                      CXX_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/fake_ggml")
add_dependencies(loaders_test ${fake_ggml})
