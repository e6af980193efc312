#include "sim/facades/compiler_status.h"

namespace gpuvet::sim {
namespace {

const StatusNames nvrtc_names = {{0, "NVRTC_SUCCESS"},
                                 {1, "NVRTC_ERROR_OUT_OF_MEMORY"},
                                 {2, "NVRTC_ERROR_PROGRAM_CREATION_FAILURE"},
                                 {3, "NVRTC_ERROR_INVALID_INPUT"},
                                 {4, "NVRTC_ERROR_INVALID_PROGRAM"},
                                 {5, "NVRTC_ERROR_INVALID_OPTION"},
                                 {6, "NVRTC_ERROR_COMPILATION"},
                                 {7, "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE"},
                                 {8, "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION"},
                                 {9, "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION"},
                                 {10, "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID"},
                                 {11, "NVRTC_ERROR_INTERNAL_ERROR"}};

}  // namespace

GPUVET_SIM_EXPORT int nvrtcVersion(int* major, int* minor) {
  constexpr std::array<std::pair<int, int>, 3> versions{{{11, 8}, {12, 9}, {13, 0}}};
  return write_compiler_version(nvidia_call(__func__), major, minor,
                                versions[library_release - 11]);
}

GPUVET_SIM_EXPORT const char* nvrtcGetErrorString(int status) {
  return name_status(nvidia_call(__func__), status, nvrtc_names, "NVRTC_ERROR unknown");
}

GPUVET_SIM_EXPORT int nvrtcCreateProgram(ProgramHandle* program, const char* source,
                                         const char* name, int header_count,
                                         const char* const* /*headers*/,
                                         const char* const* /*header_names*/) {
  return compiler_status(
      engine::create_program(nvidia_call(__func__), program, source, name, header_count));
}

GPUVET_SIM_EXPORT int nvrtcDestroyProgram(ProgramHandle* program) {
  return compiler_status(engine::destroy_program(nvidia_call(__func__), program));
}

GPUVET_SIM_EXPORT int nvrtcCompileProgram(ProgramHandle program, int count,
                                          const char* const* options) {
  return compiler_status(engine::compile_program(nvidia_call(__func__), program, count, options));
}

GPUVET_SIM_EXPORT int nvrtcGetProgramLogSize(ProgramHandle program, std::size_t* size) {
  return compiler_status(
      engine::read_program(nvidia_call(__func__), program, ProgramPart::log, size, nullptr));
}

GPUVET_SIM_EXPORT int nvrtcGetProgramLog(ProgramHandle program, char* contents) {
  return compiler_status(
      engine::read_program(nvidia_call(__func__), program, ProgramPart::log, nullptr, contents));
}

GPUVET_SIM_EXPORT int nvrtcGetPTXSize(ProgramHandle program, std::size_t* size) {
  return compiler_status(
      engine::read_program(nvidia_call(__func__), program, ProgramPart::ptx, size, nullptr));
}

GPUVET_SIM_EXPORT int nvrtcGetPTX(ProgramHandle program, char* contents) {
  return compiler_status(
      engine::read_program(nvidia_call(__func__), program, ProgramPart::ptx, nullptr, contents));
}

GPUVET_SIM_EXPORT int nvrtcGetCUBINSize(ProgramHandle program, std::size_t* size) {
  return compiler_status(
      engine::read_program(nvidia_call(__func__), program, ProgramPart::binary, size, nullptr));
}

GPUVET_SIM_EXPORT int nvrtcGetCUBIN(ProgramHandle program, char* contents) {
  return compiler_status(
      engine::read_program(nvidia_call(__func__), program, ProgramPart::binary, nullptr, contents));
}

}  // namespace gpuvet::sim
