# Builds, runs and shrinks GemmTestCases. It does not depend on GoogleTest.
gpuvet_add_library(gpuvet_gemm_test_case gemm/test_case)
target_link_libraries(gpuvet_gemm_test_case PUBLIC gpuvet_operands)

# The same for LayerTestCases.
gpuvet_add_library(gpuvet_layer_test_case layer/test_case)
target_link_libraries(gpuvet_layer_test_case PUBLIC gpuvet_gemm_test_case)

# The suites run in this order, so that the first failure is the most basic one.
add_library(gpuvet_conformance OBJECT
  loader/loader_suite.cpp
  driver/device_suite.cpp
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
  gemm/calls/scalars_and_outputs.cpp
  gemm/calls/fp8_modes.cpp
  gemm/calls/batches.cpp
  gemm/epilogues_suite.cpp
  driver/driver_suite.cpp
  driver/kernels_suite.cpp
  gemm/models_suite.cpp
  gemm/errata_suite.cpp
  # The order of the rest does not matter.
  driver/driver_fixture.cpp
  gemm/run_tests.cpp
  gemm/single_problems.cpp
  harness/case_selection.cpp
  harness/channel_listener.cpp
  harness/ctest_listing.cpp
  harness/harness.cpp
  harness/in_flight.cpp
  harness/known_failures.cpp
  harness/refusal_tracker.cpp
  harness/standalone_output.cpp
  layer/layer_suite.cpp
  layer/run_layers.cpp
  conformance_main.cpp)
target_link_libraries(gpuvet_conformance
                      PUBLIC gpuvet_layer_test_case gpuvet_worker GTest::gtest)
# The cases spend their time in libraries, and GoogleTest's macros are slow to optimise.
target_compile_options(gpuvet_conformance PRIVATE $<$<CONFIG:Release>:-O1>)

gpuvet_add_program(gpuvet-conformance main.cpp)
target_link_libraries(gpuvet-conformance PRIVATE gpuvet_conformance)

# The same scripts serve the build tree and the tarball, where `ctest` runs in share/gpuvet/tests.
set(scripts "${PROJECT_BINARY_DIR}/share/gpuvet/tests")
foreach(script conformance_tests.cmake CTestCustom.cmake gpu_resources.cmake print_skips.cmake)
  configure_file(ctest/${script} "${scripts}/${script}" COPYONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${scripts}/conformance_tests.cmake")
file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake" "include([=[${scripts}/CTestCustom.cmake]=])\n")
install(DIRECTORY ctest/ DESTINATION share/gpuvet/tests)
