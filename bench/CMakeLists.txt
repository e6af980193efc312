add_library(gpuvet_bench STATIC
  common_rows.cpp
  driver_rows.cpp
  gemm_rows.cpp
  gemm_workload.cpp
  occupancy_rows.cpp
  probe_workloads.cpp
  refusal.cpp
  round_trip_workloads.cpp
  sensors.cpp
  setup_workloads.cpp
  shape_sets.cpp
  short_rows.cpp
  thread_spread.cpp
  trial.cpp
  tuned_workloads.cpp
  workload.cpp)
target_link_libraries(gpuvet_bench PUBLIC gpuvet_operands gpuvet_results)

gpuvet_add_program(gpuvet-bench framework.cpp main.cpp sampler.cpp)
target_link_libraries(gpuvet-bench PRIVATE gpuvet_bench gpuvet_worker benchmark::benchmark)

add_subdirectory(figures)
