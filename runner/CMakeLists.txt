gpuvet_add_library(gpuvet_runner .)
target_link_libraries(gpuvet_runner PUBLIC gpuvet_results PRIVATE Threads::Threads)
