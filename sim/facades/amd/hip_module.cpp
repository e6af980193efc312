#include "sim/facades/amd/hip_status.h"
#include "sim/facades/unsimulated.h"

namespace gpuvet::sim {

GPUVET_SIM_EXPORT int hipModuleLoadData(ModuleHandle* module, const void* image) {
  return to_status(engine::load_module(amd_call(__func__), module, image));
}

GPUVET_SIM_EXPORT int hipModuleUnload(ModuleHandle module) {
  return to_status(engine::unload_module(amd_call(__func__), module));
}

GPUVET_SIM_EXPORT int hipModuleGetFunction(FunctionHandle* function, ModuleHandle module,
                                           const char* name) {
  return to_status(engine::get_function(amd_call(__func__), function, module, name));
}

GPUVET_SIM_EXPORT int hipModuleGetGlobal(void** pointer, std::size_t* bytes, ModuleHandle module,
                                         const char* name) {
  return to_status(engine::get_global(amd_call(__func__), pointer, bytes, module, name));
}

GPUVET_SIM_EXPORT int hipFuncGetAttribute(int* value, int attribute, FunctionHandle function) {
  return to_status(engine::get_function_attribute(amd_call(__func__), value, attribute, function));
}

GPUVET_SIM_EXPORT int hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
    int* blocks, FunctionHandle function, int threads, std::size_t dynamic_bytes) {
  return to_status(
      engine::max_active_blocks(amd_call(__func__), blocks, function, threads, dynamic_bytes));
}

GPUVET_SIM_EXPORT int hipModuleLaunchKernel(FunctionHandle function, unsigned grid_x,
                                            unsigned grid_y, unsigned grid_z, unsigned block_x,
                                            unsigned block_y, unsigned block_z,
                                            unsigned shared_bytes, StreamHandle stream,
                                            void** parameters, void** extra) {
  return to_status(engine::launch_kernel(amd_call(__func__), function,
                                         {{grid_x, grid_y, grid_z},
                                          {block_x, block_y, block_z},
                                          shared_bytes,
                                          stream,
                                          parameters,
                                          extra}));
}

int fail_unsimulated(const char* name) {
  return to_status(engine::unsimulated(amd_call(name)));
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the compiler's
GPUVET_SIM_IGNORED(__hipRegisterFatBinary)
GPUVET_SIM_IGNORED(__hipUnregisterFatBinary)
GPUVET_SIM_IGNORED(__hipRegisterFunction)
GPUVET_SIM_IGNORED(__hipRegisterVar)
GPUVET_SIM_IGNORED(__hipPushCallConfiguration)
GPUVET_SIM_IGNORED(__hipPopCallConfiguration)
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace gpuvet::sim
