#include <cstdio>
#include <cstring>

#include <fmt/format.h>

#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"
#include "sim/image/architectures.h"
#include "sim/image/module_image.h"

namespace gpuvet::sim::engine {
namespace {

[[noreturn]] void reject_image(Status status, const std::string& reason, const TextBuffer& log) {
  if (log.data != nullptr) {
    std::snprintf(log.data, log.size, "error: %s", reason.c_str());
  }
  throw ApiError({status});
}

ModuleImage read_for(Vendor vendor, const void* start, const TextBuffer& log) {
  Status status = Status::invalid_image;
  try {
    const std::string_view bytes = image_at(start);
    const ImageFormat format = format_of(bytes);
    if (format != ImageFormat::unknown &&
        (format == ImageFormat::code_object) != (vendor == Vendor::amd)) {
      throw BadImage("the image is for another vendor's GPU");
    }
    status = format == ImageFormat::ptx ? Status::invalid_ptx : status;
    return read_image(bytes);
  } catch (const BadImage& error) {
    reject_image(status, error.what(), log);
  }
}

void check_fit(const Machine& machine, int device, const ModuleImage& image,
               const TextBuffer& log) {
  const DeviceSpec& spec = machine.scenario.devices[device];
  const bool ptx = image.format == ImageFormat::ptx;
  if (ptx && image.ptx_version > newest_ptx_version(libcuda_version(machine.scenario))) {
    reject_image(Status::unsupported_ptx_version,
                 fmt::format("PTX {}.{} is newer than the driver", image.ptx_version / 10,
                             image.ptx_version % 10),
                 log);
  }
  if (!runs_on(image, spec.architecture)) {
    reject_image(ptx ? Status::invalid_ptx : Status::no_binary_for_gpu,
                 fmt::format("the image is for {}, and the device is {}", image.architecture,
                             spec.architecture),
                 log);
  }
  for (const KernelSymbol& kernel : image.kernels) {
    if (std::cmp_greater(kernel.shared_bytes, spec.limits.shared_bytes_per_block)) {
      reject_image(ptx ? Status::invalid_ptx : Status::invalid_image,
                   kernel.name + " has too much static shared memory", log);
    }
  }
  std::size_t room = machine.free_bytes(device);
  for (const GlobalSymbol& global : image.globals) {
    require(global.bytes <= room, Status::out_of_memory);
    room -= global.bytes;
  }
}

Module instantiate(Machine& machine, int device, const ModuleImage& image) {
  const int shared_bytes = machine.scenario.devices[device].limits.shared_bytes_per_block;
  Module module{.device = device};
  for (const GlobalSymbol& global : image.globals) {
    if (!module.globals.contains(global.name)) {
      module.globals[global.name] =
          &machine.memory.add_global(global.bytes, device, global.initial);
    }
  }
  for (const KernelSymbol& kernel : image.kernels) {
    const auto static_bytes = static_cast<int>(kernel.shared_bytes);
    if (!module.functions.contains(kernel.name)) {
      module.functions[kernel.name] =
          machine.functions.add({.device = device,
                                 .static_shared_bytes = static_bytes,
                                 .max_dynamic_shared_bytes = shared_bytes - static_bytes,
                                 .built_for = sm_number(image.architecture),
                                 .name = kernel.name,
                                 .own = host::find_host_kernel(kernel.name)});
    }
  }
  return module;
}

template <class Value>
Value find_symbol(const std::map<std::string, Value>& symbols, const char* name) {
  require(name != nullptr, Status::invalid_value);
  const auto found = symbols.find(name);
  require(found != symbols.end(), Status::not_found);
  return found->second;
}

}  // namespace

Outcome load_module(const Call& call, ModuleHandle* module, const void* image,
                    TextBuffer log) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    const int device = machine.current_device();
    machine.checked_queue(device);
    require(module != nullptr && image != nullptr, Status::invalid_value);
    const ModuleImage contents = read_for(call.vendor, image, log);
    check_fit(machine, device, contents, log);
    *module = machine.modules.add(instantiate(machine, device, contents));
  });
}

Outcome unload_module(const Call& call, ModuleHandle module) noexcept {
  return dispatch(call, {.runs_despite_failure = true}, [&](Machine& machine) {
    const Module unloaded = machine.modules.remove(module);
    WorkQueue& queue = machine.queues[unloaded.device];
    for (const auto& [name, global] : unloaded.globals) {
      if (queue.uses(*global)) {
        note_misuse(call, "unloaded while queued work uses its variable " + name);
        queue.finish_all();
      }
    }
    machine.unload(unloaded);
    machine.checked_queue(unloaded.device);
  });
}

Outcome get_function(const Call& call, FunctionHandle* function, ModuleHandle module,
                     const char* name) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    require(function != nullptr, Status::invalid_value);
    *function = find_symbol(machine.modules.at(module).functions, name);
  });
}

Outcome get_global(const Call& call, void** pointer, std::size_t* bytes, ModuleHandle module,
                   const char* name) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    // CUDA allows either output to be null. Some HIP releases do not.
    require(call.vendor == Vendor::nvidia ? pointer != nullptr || bytes != nullptr
                                          : pointer != nullptr && bytes != nullptr,
            Status::invalid_value);
    const Allocation* const global = find_symbol(machine.modules.at(module).globals, name);
    if (pointer != nullptr) {
      *pointer = global->address();
    }
    if (bytes != nullptr) {
      *bytes = global->bytes();
    }
  });
}

}  // namespace gpuvet::sim::engine
