file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpuvet_add_program(gpuvet ${sources})
target_link_libraries(gpuvet PRIVATE gpuvet_changes gpuvet_runner)
