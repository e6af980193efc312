add_library(gpuvet_bench STATIC
  harness/common_rows.cpp
  driver/driver_rows.cpp
  gemm/gemm_rows.cpp
  gemm/gemm_workload.cpp
  occupancy/occupancy_rows.cpp
  occupancy/probe_workloads.cpp
  harness/refusal.cpp
  driver/round_trip_workloads.cpp
  harness/sensors.cpp
  driver/setup_workloads.cpp
  workloads/shape_sets.cpp
  harness/short_rows.cpp
  harness/thread_spread.cpp
  harness/trial.cpp
  gemm/tuned_workloads.cpp
  harness/workload.cpp)
target_link_libraries(gpuvet_bench PUBLIC gpuvet_operands)

gpuvet_add_program(gpuvet-bench harness/framework.cpp main.cpp harness/sampler.cpp)
target_link_libraries(gpuvet-bench PRIVATE gpuvet_bench gpuvet_worker benchmark::benchmark)

add_subdirectory(figures)
