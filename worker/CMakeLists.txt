gpuvet_add_library(gpuvet_operands operands)
target_link_libraries(gpuvet_operands PUBLIC gpuvet_kernels gpuvet_reference)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(gpuvet_worker STATIC ${sources})
target_link_libraries(gpuvet_worker PUBLIC gpuvet_operands)

gpuvet_add_program(gpuvet-probe main.cpp)
target_link_libraries(gpuvet-probe PRIVATE gpuvet_worker)
