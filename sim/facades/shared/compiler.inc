// The entry points that differ between NVRTC and hipRTC only in their prefix.
// The including file defines GPUVET_SIM_API, which adds the prefix, and GPUVET_SIM_CALL.

GPUVET_SIM_EXPORT int GPUVET_SIM_API(CreateProgram)(ProgramHandle* program, const char* source,
                                                    const char* name, int header_count,
                                                    const char* const* /*headers*/,
                                                    const char* const* /*header_names*/) {
  return compiler_status(
      engine::create_program(GPUVET_SIM_CALL, program, source, name, header_count));
}

GPUVET_SIM_EXPORT int GPUVET_SIM_API(DestroyProgram)(ProgramHandle* program) {
  return compiler_status(engine::destroy_program(GPUVET_SIM_CALL, program));
}

GPUVET_SIM_EXPORT int GPUVET_SIM_API(CompileProgram)(ProgramHandle program, int count,
                                                     const char* const* options) {
  return compiler_status(engine::compile_program(GPUVET_SIM_CALL, program, count, options));
}

#undef GPUVET_SIM_API
#undef GPUVET_SIM_CALL
