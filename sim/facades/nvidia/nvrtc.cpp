#include "sim/facades/compiler_status.h"

namespace gpuvet::sim {

GPUVET_SIM_EXPORT int nvrtcVersion(int* major, int* minor) {
  constexpr std::array<std::pair<int, int>, 3> versions{{{11, 8}, {12, 9}, {13, 0}}};
  return write_compiler_version(nvidia_call(__func__), major, minor,
                                versions[library_release - 11]);
}

GPUVET_SIM_EXPORT const char* nvrtcGetErrorString(int status) {
  return name_status(nvidia_call(__func__), status, GPUVET_SIM_COMPILER_STATUSES("NVRTC"),
                     "NVRTC_ERROR unknown");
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

#define GPUVET_SIM_API(name) nvrtc##name
#define GPUVET_SIM_CALL nvidia_call(__func__)
#include "sim/facades/shared/compiler.inc"

}  // namespace gpuvet::sim
