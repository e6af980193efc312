add_library(gpuvet_results STATIC
  baseline_store.cpp
  comparison.cpp
  comparison_objections.cpp
  comparison_text.cpp
  coverage.cpp
  doctor_text.cpp
  findings.cpp
  fleet/fleet.cpp
  fleet/fleet_text.cpp
  fleet/peer_facts.cpp
  fleet/peer_hardware.cpp
  fleet/peer_times.cpp
  fleet/roster.cpp
  foreign_file.cpp
  hardware.cpp
  history.cpp
  history_series.cpp
  history_text.cpp
  json_text.cpp
  kernel_tables.cpp
  lost_devices.cpp
  message.cpp
  pairing.cpp
  result.cpp
  result_file.cpp
  result_folder.cpp
  result_objections.cpp
  result_outline.cpp
  rounds.cpp
  row_skimmer.cpp
  run_comparison.cpp
  shapes_file.cpp
  shapes_file_columns.cpp
  shapes_file_row.cpp
  shapes_file_table.cpp
  shapes_file_types.cpp
  speed_change.cpp
  stack_changes.cpp
  statistics.cpp
  summary.cpp
  table_text.cpp
  throughput.cpp
  timing_table.cpp
  verdict.cpp
  waiver_file.cpp
  waiver_limits.cpp
  waivers.cpp)
target_link_libraries(gpuvet_results PUBLIC gpuvet_core
                                     PRIVATE Boost::headers nlohmann_json::nlohmann_json
                                             RapidJSON::headers Threads::Threads)

foreach(file result.schema.json waivers.json)
  configure_file(${file} "${PROJECT_BINARY_DIR}/share/gpuvet/${file}" COPYONLY)
endforeach()
install(FILES result.schema.json waivers.json DESTINATION share/gpuvet)

add_subdirectory(report)
