#include <cstring>

#include "sim/facades/facade.h"

namespace gpuvet::sim {
namespace {

// CUjit_option values. The option for each log's size is the next value.
constexpr int info_log_option = 3;
constexpr int error_log_option = 5;

/// A log buffer passed in the options of cuModuleLoadDataEx.
class JitLog {
 public:
  JitLog(int option, unsigned count, const int* options, void** values) {
    for (unsigned i = 0; options != nullptr && values != nullptr && i < count; ++i) {
      if (options[i] == option) {
        buffer_.data = static_cast<char*>(values[i]);
      } else if (options[i] == option + 1) {
        size_ = &values[i];
        buffer_.size = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(values[i]));
      }
    }
    if (library_state.is_stub || buffer_.data == nullptr || buffer_.size == 0) {
      buffer_ = {};
    } else {
      buffer_.data[0] = '\0';
    }
  }

  TextBuffer buffer() const { return buffer_; }

  /// The size option holds an integer cast to a pointer. The driver replaces it with the text
  /// length.
  void report_length() const {
    if (buffer_.data != nullptr) {
      const std::uintptr_t length = std::strlen(buffer_.data);
      std::memcpy(static_cast<void*>(size_), &length, sizeof length);
    }
  }

 private:
  TextBuffer buffer_;
  void** size_ = nullptr;
};

}  // namespace

GPUVET_SIM_EXPORT int cuModuleGetLoadingMode(int* mode) {
  return engine::loading_mode(driver_call(__func__), mode).code();
}

GPUVET_SIM_EXPORT int cuModuleLoadData(ModuleHandle* module, const void* image) {
  return engine::load_module(driver_call(__func__), module, image).code();
}

GPUVET_SIM_EXPORT int cuModuleLoadDataEx(ModuleHandle* module, const void* image, unsigned count,
                                         int* options, void** values) {
  const JitLog info(info_log_option, count, options, values);
  const JitLog errors(error_log_option, count, options, values);
  const bool has_options = count == 0 || (options != nullptr && values != nullptr);
  // Null option arrays give the same error as a null image.
  const Outcome outcome = engine::load_module(driver_call(__func__), module,
                                              has_options ? image : nullptr, errors.buffer());
  info.report_length();
  errors.report_length();
  return outcome.code();
}

GPUVET_SIM_EXPORT int cuModuleUnload(ModuleHandle module) {
  return engine::unload_module(driver_call(__func__), module).code();
}

GPUVET_SIM_EXPORT int cuModuleGetFunction(FunctionHandle* function, ModuleHandle module,
                                          const char* name) {
  return engine::get_function(driver_call(__func__), function, module, name).code();
}

GPUVET_SIM_EXPORT int cuModuleGetGlobal_v2(void** pointer, std::size_t* bytes, ModuleHandle module,
                                           const char* name) {
  return engine::get_global(driver_call(__func__), pointer, bytes, module, name).code();
}

GPUVET_SIM_EXPORT int cuFuncGetAttribute(int* value, int attribute, FunctionHandle function) {
  return engine::get_function_attribute(driver_call(__func__), value, attribute, function).code();
}

GPUVET_SIM_EXPORT int cuFuncSetAttribute(FunctionHandle function, int attribute, int value) {
  return engine::set_function_attribute(driver_call(__func__), function, attribute, value).code();
}

GPUVET_SIM_EXPORT int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                                  FunctionHandle function,
                                                                  int threads,
                                                                  std::size_t dynamic_bytes) {
  return engine::max_active_blocks(driver_call(__func__), blocks, function, threads, dynamic_bytes)
      .code();
}

GPUVET_SIM_EXPORT int cuLaunchKernel(FunctionHandle function, unsigned grid_x, unsigned grid_y,
                                     unsigned grid_z, unsigned block_x, unsigned block_y,
                                     unsigned block_z, unsigned shared_bytes, StreamHandle stream,
                                     void** parameters, void** extra) {
  return engine::launch_kernel(driver_call(__func__), function,
                               {{grid_x, grid_y, grid_z},
                                {block_x, block_y, block_z},
                                shared_bytes,
                                stream,
                                parameters,
                                extra})
      .code();
}

}  // namespace gpuvet::sim
