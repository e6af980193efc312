gpuvet_add_program(gpuvet-kernels main.cpp occupancy_command.cpp occupancy_report.cpp prebuild.cpp)
target_link_libraries(gpuvet-kernels PRIVATE gpuvet_kernels CLI11::CLI11)
# Its time is the compilers', and CLI11 is slow to optimise.
target_compile_options(gpuvet-kernels PRIVATE -O0)
