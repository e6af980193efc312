add_library(gpuvet_runner STATIC
  ab.cpp
  api_survey.cpp
  bisect.cpp
  conform.cpp
  control.cpp
  gate.cpp
  library_change.cpp
  measuring.cpp
  plan.cpp
  probes.cpp
  progress.cpp
  recorder.cpp
  scheduler.cpp
  stop.cpp
  supervisor.cpp
  survey.cpp
  sweep.cpp)
target_link_libraries(gpuvet_runner PUBLIC gpuvet_results PRIVATE Threads::Threads)
