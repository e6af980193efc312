#include "sim/facades/compiler_status.h"

namespace gpuvet::sim {

GPUVET_SIM_EXPORT int hiprtcVersion(int* major, int* minor) {
  return write_compiler_version(amd_call(__func__), major, minor, {9, 0});  // Not the ROCm version.
}

GPUVET_SIM_EXPORT const char* hiprtcGetErrorString(int status) {
  return name_status(amd_call(__func__), status, GPUVET_SIM_COMPILER_STATUSES("HIPRTC"), nullptr);
}

GPUVET_SIM_EXPORT int hiprtcGetCodeSize(ProgramHandle program, std::size_t* size) {
  return compiler_status(
      engine::read_program(amd_call(__func__), program, ProgramPart::binary, size, nullptr));
}

GPUVET_SIM_EXPORT int hiprtcGetCode(ProgramHandle program, char* contents) {
  return compiler_status(
      engine::read_program(amd_call(__func__), program, ProgramPart::binary, nullptr, contents));
}

#define GPUVET_SIM_API(name) hiprtc##name
#define GPUVET_SIM_CALL amd_call(__func__)
#include "sim/facades/shared/compiler.inc"

}  // namespace gpuvet::sim
