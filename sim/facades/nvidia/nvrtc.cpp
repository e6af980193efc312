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

#define GPUVET_SIM_API(name) nvrtc##name
#define GPUVET_SIM_CALL nvidia_call(__func__)
GPUVET_SIM_PROGRAM_PART(nvrtcGetProgramLogSize, nvrtcGetProgramLog, ProgramPart::log)
GPUVET_SIM_PROGRAM_PART(nvrtcGetPTXSize, nvrtcGetPTX, ProgramPart::ptx)
GPUVET_SIM_PROGRAM_PART(nvrtcGetCUBINSize, nvrtcGetCUBIN, ProgramPart::binary)
#include "sim/facades/shared/compiler.inc"

}  // namespace gpuvet::sim
