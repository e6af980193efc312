gpuvet_add_library(gpuvet_results compare fleet format health markdown store terminal verdict
                   workload)
target_link_libraries(gpuvet_results PUBLIC gpuvet_model
                                     PRIVATE Boost::headers nlohmann_json::nlohmann_json
                                             Threads::Threads)

foreach(file result.schema.json waivers.json)
  configure_file(${file} "${PROJECT_BINARY_DIR}/share/gpuvet/${file}" COPYONLY)
endforeach()
install(FILES result.schema.json waivers.json DESTINATION share/gpuvet)

gpuvet_add_library(gpuvet_report report)
target_link_libraries(gpuvet_report PUBLIC gpuvet_results)

gpuvet_add_library(gpuvet_changes changes)
target_link_libraries(gpuvet_changes PUBLIC gpuvet_report nlohmann_json::nlohmann_json)
