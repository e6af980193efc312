#pragma once

#include "sim/facades/facade.h"

#define GPUVET_SIM_COMPILER_STATUSES(prefix)                               \
  StatusNames({{0, prefix "_SUCCESS"},                                     \
               {1, prefix "_ERROR_OUT_OF_MEMORY"},                         \
               {2, prefix "_ERROR_PROGRAM_CREATION_FAILURE"},              \
               {3, prefix "_ERROR_INVALID_INPUT"},                         \
               {4, prefix "_ERROR_INVALID_PROGRAM"},                       \
               {5, prefix "_ERROR_INVALID_OPTION"},                        \
               {6, prefix "_ERROR_COMPILATION"},                           \
               {7, prefix "_ERROR_BUILTIN_OPERATION_FAILURE"},             \
               {8, prefix "_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION"}, \
               {9, prefix "_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION"},   \
               {10, prefix "_ERROR_NAME_EXPRESSION_NOT_VALID"},            \
               {11, prefix "_ERROR_INTERNAL_ERROR"}})

// Defines the two entry points that return the size and the contents of one part of a program.
#define GPUVET_SIM_PROGRAM_PART(get_size, get, part)                                             \
  GPUVET_SIM_EXPORT int get_size(ProgramHandle program, std::size_t* size) {                     \
    return compiler_status(engine::read_program(GPUVET_SIM_CALL, program, part, size, nullptr)); \
  }                                                                                              \
  GPUVET_SIM_EXPORT int get(ProgramHandle program, char* contents) {                             \
    return compiler_status(                                                                      \
        engine::read_program(GPUVET_SIM_CALL, program, part, nullptr, contents));                \
  }

namespace gpuvet::sim {

/// NVRTC and hipRTC use the same status codes.
inline int compiler_status(Outcome outcome) {
  if (outcome.verbatim) {
    return outcome.code();
  }
  switch (outcome.status) {
    case Status::success: return 0;
    case Status::out_of_memory: return 1;
    case Status::invalid_value: return 3;
    case Status::invalid_handle: return 4;
    default: return 11;
  }
}

inline int write_compiler_version(const Call& call, int* major, int* minor,
                                  std::pair<int, int> version) {
  const Outcome outcome = set_output(engine::enter(call), major, version.first);
  return compiler_status(set_output(outcome, minor, version.second));
}

}  // namespace gpuvet::sim
