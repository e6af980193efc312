# What makes, runs and shrinks one checked GEMM.
add_library(gpuvet_trials STATIC
  trials/model_problems.cpp
  trials/operand_layout.cpp
  trials/patterned_trial.cpp
  trials/shrink.cpp
  trials/trial.cpp
  trials/trial_list.cpp
  trials/workbench.cpp)
target_link_libraries(gpuvet_trials PUBLIC gpuvet_operands)

# The suites run in this order, so that the first failure is the most basic one.
gpuvet_add_program(gpuvet-conformance
  loader_suite.cpp
  loading/files_suite.cpp
  loading/stacks_suite.cpp
  loading/search_suite.cpp
  loading/pinning_suite.cpp
  loading/lifetime_suite.cpp
  loading/diagnosis.cpp
  device_suite.cpp
  types_suite.cpp
  gemm_suites.cpp
  linear_suite.cpp
  operands_suite.cpp
  memory_suite.cpp
  state_suite.cpp
  precision_suite.cpp
  shapes_suite.cpp
  arguments_suite.cpp
  empty_suite.cpp
  custom_suite.cpp
  driver_suite.cpp
  kernels_suite.cpp
  models_suite.cpp
  driver_fixture.cpp
  channel_listener.cpp
  gemm_cases.cpp
  direct_log.cpp
  exit_code.cpp
  harness.cpp
  known_failures.cpp
  problem_tally.cpp
  trial_cases.cpp
  main.cpp)
target_link_libraries(gpuvet-conformance PRIVATE gpuvet_trials gpuvet_worker GTest::gtest)
# The cases spend their time in libraries, and GoogleTest's macros are slow to optimise.
target_compile_options(gpuvet-conformance PRIVATE $<$<CONFIG:Release>:-O1>)

add_subdirectory(loading/fixtures)

# The same scripts serve the build tree and the tarball, where `ctest` runs in share/gpuvet/tests.
set(scripts "${PROJECT_BINARY_DIR}/share/gpuvet/tests")
foreach(script conformance_tests.cmake CTestCustom.cmake gpu_resources.cmake print_skips.cmake)
  configure_file(ctest/${script} "${scripts}/${script}" COPYONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${scripts}/conformance_tests.cmake")
file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake" "include([=[${scripts}/CTestCustom.cmake]=])\n")
install(DIRECTORY ctest/ DESTINATION share/gpuvet/tests)
