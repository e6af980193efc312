add_library(gpuvet_bench STATIC
  gemm_workload.cpp
  probe_workloads.cpp
  rows.cpp
  shape_sets.cpp
  trial.cpp
  tuned_workloads.cpp
  workload.cpp)
target_link_libraries(gpuvet_bench PUBLIC gpuvet_kernels gpuvet_reference gpuvet_results)

gpuvet_add_program(gpuvet-bench main.cpp sweep.cpp)
target_link_libraries(gpuvet-bench PRIVATE gpuvet_bench gpuvet_worker benchmark::benchmark)
