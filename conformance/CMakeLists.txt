# What makes, runs and shrinks one checked GEMM.
add_library(gpuvet_trials STATIC
  gemm/test_case/model_problems.cpp
  gemm/test_case/operand_layout.cpp
  gemm/test_case/patterned_trial.cpp
  gemm/test_case/shrink.cpp
  gemm/test_case/trial.cpp
  gemm/test_case/trial_list.cpp
  gemm/test_case/workbench.cpp)
target_link_libraries(gpuvet_trials PUBLIC gpuvet_operands)

# The suites run in this order, so that the first failure is the most basic one.
gpuvet_add_program(gpuvet-conformance
  loader/loader_suite.cpp
  driver/device_suite.cpp
  gemm/types_suite.cpp
  gemm/gemm_suites.cpp
  gemm/linear_suite.cpp
  gemm/operands_suite.cpp
  gemm/memory_suite.cpp
  gemm/state_suite.cpp
  gemm/precision_suite.cpp
  gemm/shapes_suite.cpp
  gemm/arguments_suite.cpp
  gemm/empty_suite.cpp
  gemm/custom_suite.cpp
  driver/driver_suite.cpp
  driver/kernels_suite.cpp
  gemm/models_suite.cpp
  driver/driver_fixture.cpp
  harness/channel_listener.cpp
  gemm/gemm_cases.cpp
  harness/direct_log.cpp
  harness/exit_code.cpp
  harness/harness.cpp
  harness/known_failures.cpp
  harness/problem_tally.cpp
  gemm/trial_cases.cpp
  main.cpp)
target_link_libraries(gpuvet-conformance PRIVATE gpuvet_trials gpuvet_worker gpuvet_results GTest::gtest)
# The cases spend their time in libraries, and GoogleTest's macros are slow to optimise.
target_compile_options(gpuvet-conformance PRIVATE $<$<CONFIG:Release>:-O1>)

# The same scripts serve the build tree and the tarball, where `ctest` runs in share/gpuvet/tests.
set(scripts "${PROJECT_BINARY_DIR}/share/gpuvet/tests")
foreach(script conformance_tests.cmake CTestCustom.cmake gpu_resources.cmake print_skips.cmake)
  configure_file(ctest/${script} "${scripts}/${script}" COPYONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${scripts}/conformance_tests.cmake")
file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake" "include([=[${scripts}/CTestCustom.cmake]=])\n")
install(DIRECTORY ctest/ DESTINATION share/gpuvet/tests)
