#include "sim/facades/compiler_status.h"

namespace gpuvet::sim {
namespace {

const StatusNames hiprtc_names = {{0, "HIPRTC_SUCCESS"},
                                  {1, "HIPRTC_ERROR_OUT_OF_MEMORY"},
                                  {2, "HIPRTC_ERROR_PROGRAM_CREATION_FAILURE"},
                                  {3, "HIPRTC_ERROR_INVALID_INPUT"},
                                  {4, "HIPRTC_ERROR_INVALID_PROGRAM"},
                                  {5, "HIPRTC_ERROR_INVALID_OPTION"},
                                  {6, "HIPRTC_ERROR_COMPILATION"},
                                  {7, "HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE"},
                                  {8, "HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION"},
                                  {9, "HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION"},
                                  {10, "HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID"},
                                  {11, "HIPRTC_ERROR_INTERNAL_ERROR"}};

}  // namespace

GPUVET_SIM_EXPORT int hiprtcVersion(int* major, int* minor) {
  return write_compiler_version(amd_call(__func__), major, minor, {9, 0});  // Not ROCm's version.
}

GPUVET_SIM_EXPORT const char* hiprtcGetErrorString(int status) {
  return name_status(amd_call(__func__), status, hiprtc_names, nullptr);
}

GPUVET_SIM_EXPORT int hiprtcCreateProgram(ProgramHandle* program, const char* source,
                                          const char* name, int header_count,
                                          const char* const* /*headers*/,
                                          const char* const* /*header_names*/) {
  return compiler_status(
      engine::create_program(amd_call(__func__), program, source, name, header_count));
}

GPUVET_SIM_EXPORT int hiprtcDestroyProgram(ProgramHandle* program) {
  return compiler_status(engine::destroy_program(amd_call(__func__), program));
}

GPUVET_SIM_EXPORT int hiprtcCompileProgram(ProgramHandle program, int count,
                                           const char* const* options) {
  return compiler_status(engine::compile_program(amd_call(__func__), program, count, options));
}

GPUVET_SIM_EXPORT int hiprtcGetProgramLogSize(ProgramHandle program, std::size_t* size) {
  return compiler_status(
      engine::read_program(amd_call(__func__), program, ProgramPart::log, size, nullptr));
}

GPUVET_SIM_EXPORT int hiprtcGetProgramLog(ProgramHandle program, char* contents) {
  return compiler_status(
      engine::read_program(amd_call(__func__), program, ProgramPart::log, nullptr, contents));
}

GPUVET_SIM_EXPORT int hiprtcGetCodeSize(ProgramHandle program, std::size_t* size) {
  return compiler_status(
      engine::read_program(amd_call(__func__), program, ProgramPart::binary, size, nullptr));
}

GPUVET_SIM_EXPORT int hiprtcGetCode(ProgramHandle program, char* contents) {
  return compiler_status(
      engine::read_program(amd_call(__func__), program, ProgramPart::binary, nullptr, contents));
}

}  // namespace gpuvet::sim
