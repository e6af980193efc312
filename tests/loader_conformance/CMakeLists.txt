# Tests of gpuvet's own loaders. The package ships them, to check the loaders against the host's
# dynamic linker, so they are built even without GPUVET_BUILD_TESTS.
# conformance/ctest/conformance_tests.cmake registers them with CTest.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpuvet_add_program(gpuvet-loader-tests ${sources})
target_link_libraries(gpuvet-loader-tests PRIVATE gpuvet_worker gpuvet_results GTest::gtest)
# Their time goes to child processes, and GoogleTest's macros are slow to optimise.
target_compile_options(gpuvet-loader-tests PRIVATE -O0)

add_subdirectory(fixtures)
