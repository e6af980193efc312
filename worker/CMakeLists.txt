gpuvet_add_library(gpuvet_operands operands)
target_link_libraries(gpuvet_operands PUBLIC gpuvet_kernels gpuvet_reference)

add_library(gpuvet_worker STATIC
  call_observer.cpp
  options.cpp
  registry.cpp
  worker.cpp
  worker_main.cpp)
target_link_libraries(gpuvet_worker PUBLIC gpuvet_operands PRIVATE CLI11::CLI11)

gpuvet_add_program(gpuvet-probe probe_main.cpp)
target_link_libraries(gpuvet-probe PRIVATE gpuvet_worker)
# Parsing flags takes no time, and CLI11 is slow to optimise.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0)
