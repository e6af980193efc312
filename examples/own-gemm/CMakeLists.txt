cmake_minimum_required(VERSION 3.18)
project(my_gemm LANGUAGES C)
enable_testing()

find_package(gpuvet 0.1 REQUIRED)

add_library(my_gemm MODULE my_gemm.c)
target_link_libraries(my_gemm PRIVATE gpuvet::gemm)

gpuvet_add_tests(TARGETS my_gemm SHAPES shapes.csv BASELINES baselines)
