#include <algorithm>

#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"
#include "sim/engine/own_kernels.h"

namespace gpuvet::sim::engine {
namespace {

/// CUfunction_attribute and hipFunction_attribute.
enum FunctionAttribute {
  max_threads,
  static_shared,
  constant_bytes,
  local_bytes,
  registers,
  ptx_architecture,
  binary_architecture,
  cache_mode,
  max_dynamic_shared,
  carveout,
};

int attribute_of(const Function& function, const DeviceSpec& device, int attribute) {
  switch (attribute) {
    case max_threads:
      return function.own && function.own->required_threads > 0 ? function.own->required_threads
                                                                : device.limits.threads_per_block;
    case static_shared: return function.static_shared_bytes;
    case constant_bytes:
    case local_bytes:
    case cache_mode: return 0;
    case registers: return function.registers();
    case ptx_architecture: return function.built_for;
    case binary_architecture: return 10 * device.major + device.minor;
    case max_dynamic_shared: return function.max_dynamic_shared_bytes;
    case carveout: return function.carveout_percent;
    default: throw ApiError({Status::invalid_value});
  }
}

void check_shape(const Call& call, const Launch& launch, const Limits& limits) {
  const bool hip = call.vendor == Vendor::amd;
  // ROCm 7 swapped these two statuses.
  const Status if_empty =
      hip && call.release < 7 ? Status::invalid_configuration : Status::invalid_value;
  const Status if_oversized =
      hip && call.release >= 7 ? Status::invalid_configuration : Status::invalid_value;
  double threads = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t blocks = launch.grid[axis];
    const std::uint64_t width = launch.block[axis];
    require(blocks != 0 && width != 0, if_empty);
    require(std::cmp_less_equal(width, max_block_size(call.vendor, limits, axis)), if_oversized);
    if (hip) {
      require(blocks * width <= UINT32_MAX, Status::invalid_configuration);
    } else {
      require(std::cmp_less_equal(blocks, max_grid_size(call.vendor, axis)), Status::invalid_value);
    }
    threads *= static_cast<double>(width);
  }
  require(threads <= limits.threads_per_block, if_oversized);
}

/// `extra` holds the tag 1, a buffer, the tag 2, the address of its size, and the vendor's end tag.
void check_arguments(const Call& call, const Launch& launch) {
  if (launch.extra == nullptr) {
    return;
  }
  require(launch.parameters == nullptr, Status::invalid_value);
  const auto word = [&](std::size_t i) {
    return reinterpret_cast<std::uintptr_t>(launch.extra[i]);
  };
  if (call.vendor == Vendor::amd) {
    require(word(0) == 1 && word(2) == 2 && word(4) == 3, Status::invalid_value);
    return;
  }
  for (std::size_t i = 0; word(i) != 0; i += 2) {
    require(word(i) == 1 || word(i) == 2, Status::invalid_value);
  }
}

}  // namespace

Outcome get_function_attribute(const Call& call, int* value, int attribute,
                               FunctionHandle function) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    require(value != nullptr, Status::invalid_value);
    const Function& kernel = machine.functions.at(function);
    *value = attribute_of(kernel, machine.scenario.devices[kernel.device], attribute);
  });
}

Outcome set_function_attribute(const Call& call, FunctionHandle function, int attribute,
                               int value) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    Function& kernel = machine.functions.at(function);
    if (attribute == carveout) {
      require(value >= -1 && value <= 100, Status::invalid_value);
      kernel.carveout_percent = value;
      return;
    }
    const Limits& limits = machine.scenario.devices[kernel.device].limits;
    const int most = std::max(limits.shared_bytes_per_block_optin, limits.shared_bytes_per_block);
    require(
        attribute == max_dynamic_shared && value >= 0 && value <= most - kernel.static_shared_bytes,
        Status::invalid_value);
    kernel.max_dynamic_shared_bytes = value;
  });
}

Outcome launch_kernel(const Call& call, FunctionHandle function, const Launch& launch) noexcept {
  return dispatch(call, {}, [&](Machine& machine, const ActiveFaults& faults) {
    const Function& kernel = machine.functions.at(function);
    const Stream target = machine.find_stream(launch.stream);
    if (target.device != kernel.device) {
      throw Misuse(Status::invalid_handle, "the function and the stream are on different devices");
    }
    WorkQueue& queue = machine.checked_queue(target.device);
    check_shape(call, launch, machine.scenario.devices[kernel.device].limits);
    require(std::cmp_less_equal(launch.shared_bytes, kernel.max_dynamic_shared_bytes),
            Status::invalid_value);
    check_arguments(call, launch);
    Work work = work_of_launch(machine, target, kernel, launch);
    if (faults.has(Action::do_nothing)) {
      work.run = [] {};
    }
    queue.submit(std::move(work));
  });
}

}  // namespace gpuvet::sim::engine
