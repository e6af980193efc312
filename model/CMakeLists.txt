gpuvet_add_library(gpuvet_model .)
target_link_libraries(gpuvet_model PUBLIC gpuvet_core PRIVATE Boost::headers nlohmann_json::nlohmann_json)
