#include "sim/facades/compiler_status.h"

namespace gpuvet::sim {

GPUVET_SIM_EXPORT int hiprtcVersion(int* major, int* minor) {
  return write_compiler_version(amd_call(__func__), major, minor, {9, 0});  // Not the ROCm version.
}

GPUVET_SIM_EXPORT const char* hiprtcGetErrorString(int status) {
  return name_status(amd_call(__func__), status, GPUVET_SIM_COMPILER_STATUSES("HIPRTC"), nullptr);
}

#define GPUVET_SIM_API(name) hiprtc##name
#define GPUVET_SIM_CALL amd_call(__func__)
GPUVET_SIM_PROGRAM_PART(hiprtcGetProgramLogSize, hiprtcGetProgramLog, ProgramPart::log)
GPUVET_SIM_PROGRAM_PART(hiprtcGetCodeSize, hiprtcGetCode, ProgramPart::binary)
#include "sim/facades/shared/compiler.inc"

}  // namespace gpuvet::sim
