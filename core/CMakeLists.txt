gpuvet_add_library(gpuvet_core .)
target_include_directories(gpuvet_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(gpuvet_core PUBLIC fmt::fmt
                                  PRIVATE Boost::headers nlohmann_json::nlohmann_json pugixml::pugixml
                                          RapidJSON::headers xxHash::headers ${CMAKE_DL_LIBS})
set_source_files_properties(os/linux/host.cpp PROPERTIES COMPILE_DEFINITIONS
                            GPUVET_VERSION="${PROJECT_VERSION}")
