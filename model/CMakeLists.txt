gpuvet_add_library(gpuvet_model .)
target_link_libraries(gpuvet_model PUBLIC gpuvet_core
                                   PRIVATE Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing flags takes no time, and these files are slow to optimise.
set_source_files_properties(config/command_line.cpp config/flags.cpp PROPERTIES COMPILE_OPTIONS -O0)
