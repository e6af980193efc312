gpuvet_add_library(gpuvet_reference .)
target_link_libraries(gpuvet_reference PUBLIC gpuvet_model Threads::Threads PRIVATE Eigen3::Eigen)
# These files loop over whole matrices and need the vectoriser, which -O2 leaves mostly off.
set_source_files_properties(generator.cpp mismatch.cpp PROPERTIES COMPILE_OPTIONS -O3)
