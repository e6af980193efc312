add_library(gpuvet_core STATIC
  child_process.cpp
  descriptor.cpp
  driver_settings.cpp
  dtype.cpp
  elf_file.cpp
  environment.cpp
  error.cpp
  files.cpp
  folder_lock.cpp
  gemm_choice.cpp
  gemm_problem.cpp
  guarded_memory.cpp
  hash.cpp
  host.cpp
  interrupt.cpp
  last_words.cpp
  linker_cache.cpp
  problem_spelling.cpp
  process_maps.cpp
  program_output.cpp
  selection.cpp
  shared_library.cpp
  severity.cpp
  stack.cpp
  text.cpp
  text_table.cpp
  wildcard.cpp)
target_include_directories(gpuvet_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(gpuvet_core PUBLIC fmt::fmt
                                  PRIVATE nlohmann_json::nlohmann_json xxHash::headers ${CMAKE_DL_LIBS})
set_source_files_properties(host.cpp PROPERTIES COMPILE_DEFINITIONS
                            GPUVET_VERSION="${PROJECT_VERSION}")
