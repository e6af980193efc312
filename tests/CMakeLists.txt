find_package(rapidcheck REQUIRED)

# Test programs stay out of bin/, and compile faster unoptimised.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
add_compile_options(-O0)

add_library(test_support STATIC support/main.cpp support/programs.cpp support/sample_results.cpp)
target_link_libraries(test_support PUBLIC gpuvet_results GTest::gtest)
target_compile_definitions(test_support PRIVATE
  GPUVET_BUILD_FOLDER="${PROJECT_BINARY_DIR}" GPUVET_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# CI builds each test program once: with the sanitizers or without. ci/test has the tests' names.
add_custom_target(sanitized_tests)
add_custom_target(unsanitized_tests)
add_dependencies(sanitized_tests programs)
add_dependencies(unsanitized_tests programs)

# add_gtest(<name> <program> <shards> [<argument>...]): with several shards, <name>.0 and so on.
function(add_gtest name program shards)
  math(EXPR last "${shards} - 1")
  foreach(shard RANGE ${last})
    set(test ${name})
    if(shards GREATER 1)
      set(test ${name}.${shard})
    endif()
    add_test(NAME ${test} COMMAND ${program} --gtest_brief=1 ${ARGN})
    # The cost starts the long ones first.
    set_tests_properties(${test} PROPERTIES LABELS self TIMEOUT 3600 COST ${shards}
                         ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${shard}")
  endforeach()
endfunction()

# add_self_test(<folder> [UNSANITIZED] [SHARDS <count>] [SOURCES <file>...] [LIBRARIES <target>...])
# The default sources are all the .cpp files in the folder.
function(add_self_test folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg UNSANITIZED SHARDS "SOURCES;LIBRARIES")
  list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS ${folder}/*.cpp)
  endif()
  add_executable(${folder}_test ${arg_SOURCES})
  target_link_libraries(${folder}_test PRIVATE test_support ${arg_LIBRARIES})
  add_dependencies(${folder}_test programs)
  if(arg_UNSANITIZED)
    add_dependencies(unsanitized_tests ${folder}_test)
  else()
    add_dependencies(sanitized_tests ${folder}_test)
  endif()
  if(NOT arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  add_gtest(self.${folder} ${folder}_test ${arg_SHARDS})
endfunction()

add_self_test(core LIBRARIES rapidcheck)
add_self_test(workloads)
add_self_test(reference SOURCES error_bound_test.cpp expectation_test.cpp fp8_test.cpp
                                gemm_tester_test.cpp generator_test.cpp integer_plan_test.cpp
                                layer_test_data_test.cpp layer_values_test.cpp
                                output_check_test.cpp projection_test.cpp workload_cases_test.cpp
                        LIBRARIES gpuvet_gemm_test_case gpuvet_sim_element rapidcheck)
add_self_test(loaders SOURCES blas_test.cpp custom_test.cpp gemm_test.cpp gpu_targets_test.cpp
                              library_test.cpp lt_targets_test.cpp pocl_cache_test.cpp
                              devices_test.cpp severity_test.cpp device_arguments_test.cpp
                              gemm_calls_test.cpp hipblaslt_test.cpp vulkan_test.cpp
                              ggml_layouts_test.cpp ggml_loading_test.cpp
                      LIBRARIES gpuvet_loaders)
add_executable(gemm_calls loaders/gemm_calls.cpp)
target_link_libraries(gemm_calls PRIVATE gpuvet_worker)
add_dependencies(loaders_test gemm_calls)
add_self_test(kernels SHARDS 2
                      SOURCES agents_test.cpp image_provider_test.cpp model_test.cpp
                              occupancy_command_test.cpp offline_builder_test.cpp
                              targets_test.cpp usage_test.cpp
                      LIBRARIES gpuvet_kernels)
add_self_test(results LIBRARIES nlohmann_json::nlohmann_json)
add_self_test(report LIBRARIES gpuvet_report)
add_self_test(conformance UNSANITIZED SHARDS 2 LIBRARIES gpuvet_layer_test_case)
add_self_test(bench SHARDS 2 LIBRARIES gpuvet_bench)
add_self_test(health UNSANITIZED SHARDS 2 LIBRARIES gpuvet_health gpuvet_report gpuvet_runner
                                                    nlohmann_json::nlohmann_json)
add_self_test(runner LIBRARIES gpuvet_runner)
add_self_test(cli UNSANITIZED SHARDS 2)
add_self_test(output UNSANITIZED LIBRARIES gpuvet_runner nlohmann_json::nlohmann_json pugixml::pugixml)
add_self_test(verdicts UNSANITIZED SHARDS 2)
# Under the sanitizers it would take an hour.
add_self_test(mutation UNSANITIZED SHARDS 3 LIBRARIES nlohmann_json::nlohmann_json)

foreach(loader loader hip_loader)
  add_executable(${loader} exercise/${loader}.cpp)
  target_link_libraries(${loader} PRIVATE ${CMAKE_DL_LIBS})
  # They leak and crash on purpose.
  target_compile_options(${loader} PRIVATE -fno-sanitize=undefined)
endforeach()
add_executable(exercise_test exercise/exercise_test.cpp exercise/real_clients_test.cpp)
target_link_libraries(exercise_test PRIVATE test_support nlohmann_json::nlohmann_json)
add_dependencies(exercise_test programs loader hip_loader)
add_gtest(self.exercise exercise_test 1 --gtest_filter=Exercising.*)
add_test(NAME real-stacks.clients COMMAND exercise_test --gtest_filter=RealClients.*)
set_tests_properties(real-stacks.clients PROPERTIES
                     LABELS real-stacks SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")

add_executable(tour loaders/tour.cpp)
target_link_libraries(tour PRIVATE gpuvet_worker)

add_executable(fault_sweep_test loaders/fault_sweep_test.cpp)
target_link_libraries(fault_sweep_test PRIVATE test_support gpuvet_loaders
                                               nlohmann_json::nlohmann_json)
add_dependencies(fault_sweep_test programs tour)
add_gtest(self.fault-sweeps fault_sweep_test 4)

add_executable(real_loaders_test loaders/real_stacks_test.cpp)
target_link_libraries(real_loaders_test PRIVATE test_support)
add_dependencies(real_loaders_test programs tour)
add_test(NAME real-stacks.loaders COMMAND real_loaders_test --gtest_brief=1)
set_tests_properties(real-stacks.loaders PROPERTIES
                     LABELS real-stacks SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")

add_executable(real_programs_test real_programs/capture_test.cpp
                                  real_programs/openblas_batch_test.cpp)
target_link_libraries(real_programs_test PRIVATE test_support)
add_dependencies(real_programs_test programs)
add_dependencies(sanitized_tests real_programs_test)
add_test(NAME real-stacks.programs COMMAND real_programs_test --gtest_brief=1)
set_tests_properties(real-stacks.programs PROPERTIES LABELS real-stacks TIMEOUT 1800 RUN_SERIAL ON
                                                     SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")

# An ordinary interpreter cannot load sanitized workers.
if(NOT GPUVET_SANITIZE)
  add_executable(python_test python/python_test.cpp)
  target_link_libraries(python_test PRIVATE test_support)
  add_dependencies(python_test programs)
  add_dependencies(unsanitized_tests python_test)
  add_gtest(self.python python_test 2 --gtest_filter=Python.*)
  add_test(NAME real-stacks.python COMMAND python_test --gtest_brief=1 --gtest_filter=RealPython.*)
  set_tests_properties(real-stacks.python PROPERTIES LABELS real-stacks TIMEOUT 1800
                                                     SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")
endif()

file(GLOB ggml_tests CONFIGURE_DEPENDS ggml/*_test.cpp)
add_executable(real_ggml_test ${ggml_tests} ggml/real_ggml.h)
target_link_libraries(real_ggml_test PRIVATE test_support gpuvet_worker)
add_dependencies(real_ggml_test programs)
add_library(wrapped_backend MODULE ggml/wrapped_backend.cpp)
target_link_libraries(wrapped_backend PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(real_ggml_test wrapped_backend)
add_dependencies(sanitized_tests real_ggml_test)
add_test(NAME real-stacks.ggml COMMAND real_ggml_test --gtest_brief=1)
set_tests_properties(real-stacks.ggml PROPERTIES LABELS real-stacks TIMEOUT 3600 RUN_SERIAL ON
                                                 SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")

add_executable(real_kernels_test kernels/real_compilers_test.cpp kernels/real_matrix_test.cpp
                                 kernels/real_opencl_test.cpp)
target_link_libraries(real_kernels_test PRIVATE test_support gpuvet_kernels gpuvet_sim_kernels)
add_dependencies(real_kernels_test programs)
foreach(suite RealCompilers RealMatrixKernels RealOpenCl)
  add_test(NAME real-stacks.kernels.${suite} COMMAND real_kernels_test --gtest_filter=${suite}.*)
  set_tests_properties(real-stacks.kernels.${suite} PROPERTIES
                       LABELS real-stacks TIMEOUT 1800 SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")
endforeach()
# Tests compile these themselves, where they have NVIDIA's headers. Here they are only for the linter.
add_library(occupancy_oracle OBJECT EXCLUDE_FROM_ALL kernels/occupancy_oracle.cpp)
add_library(cutlass_oracle OBJECT EXCLUDE_FROM_ALL kernels/cutlass_oracle.cpp)

# Small CPU libraries that are each odd in one way.
foreach(trait FORTRAN_ONLY WIDE_INTEGERS NEEDS_DEPENDENCY SCALES_PADDING SKIPS_REPEATS
              CRASHES_AT_ONE HANGS_SECOND_TIME SKIPS_ZERO_COLUMNS ASSUMES_GRAM_MATRIX)
  string(TOLOWER ${trait} name)
  add_library(${name} MODULE support/fake_blas.cpp)
  target_compile_definitions(${name} PRIVATE FAKE_${trait})
  add_dependencies(test_support ${name})
endforeach()
target_link_libraries(needs_dependency PRIVATE -Wl,--no-as-needed libgpuvet_unrelated.so)
set_target_properties(needs_dependency PROPERTIES SKIP_BUILD_RPATH ON)

include(loaders/other_blas.cmake)
include(loaders/fake_ggml/fake_ggml.cmake)
add_library(custom_gemm MODULE support/custom_gemm.cpp)
target_include_directories(custom_gemm PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(custom_gemm PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_support custom_gemm)

add_test(NAME self.outside-project
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install/check-outside-project" "${PROJECT_BINARY_DIR}")
set_tests_properties(self.outside-project PROPERTIES LABELS self DISABLED ${GPUVET_SANITIZE})

add_test(NAME self.schema COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/results/check-schema"
                                  "$<TARGET_FILE:gpuvet>")
set_tests_properties(self.schema PROPERTIES LABELS self SKIP_RETURN_CODE 77)

add_test(NAME self.fp8 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reference/check-fp8")
set_tests_properties(self.fp8 PROPERTIES LABELS "self;real-stacks" SKIP_RETURN_CODE 77
                                         ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
add_library(fp8_oracle OBJECT EXCLUDE_FROM_ALL reference/fp8_oracle.cpp) # For the linter.
target_include_directories(fp8_oracle PRIVATE "${PROJECT_SOURCE_DIR}")

add_test(NAME self.browser COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/report/check-in-browser"
                                   "$<TARGET_FILE:gpuvet>" "$<TARGET_FILE:make_results>")
add_test(NAME self.browser.changes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/output/check-in-browser"
                                           "$<TARGET_FILE:gpuvet>")
set_tests_properties(self.browser self.browser.changes PROPERTIES LABELS self SKIP_RETURN_CODE 77)
add_dependencies(unsanitized_tests make_results)
add_custom_target(results_for_browser ALL DEPENDS make_results)

# Never built: ci/lint proves with it that each kind of check still fires.
add_library(lint_canary OBJECT EXCLUDE_FROM_ALL lint/first.cpp lint/second.cpp)
target_include_directories(lint_canary PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(lint_canary PRIVATE -w)

add_subdirectory(abi)
add_subdirectory(fuzz)
add_subdirectory(sim)

add_dependencies(sanitized_tests exercise_test real_kernels_test real_loaders_test real_stacks_test
                 sim_test)
add_dependencies(unsanitized_tests fault_sweep_test)
