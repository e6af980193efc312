gpuvet_add_program(gpuvet commands.cpp live_commands.cpp main.cpp output.cpp parser.cpp words.cpp)
target_link_libraries(gpuvet PRIVATE gpuvet_report gpuvet_runner CLI11::CLI11)
# Parsing flags takes no time, and CLI11 is slow to optimise.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0)
