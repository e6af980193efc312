add_library(gpuvet_report STATIC
  chart.cpp
  conformance_section.cpp
  contender_findings.cpp
  contender_names.cpp
  contest.cpp
  csv_report.cpp
  heat_map.cpp
  history_plot.cpp
  html_report.cpp
  junit.cpp
  junit_report.cpp
  lineup.cpp
  markdown_report.cpp
  markup.cpp
  occupancy_plot.cpp
  omissions.cpp
  report.cpp
  roofline_plot.cpp
  standings.cpp
  throughput_plot.cpp)
target_link_libraries(gpuvet_report PUBLIC gpuvet_results)
