#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"
#include "sim/scenario/root_layout.h"

namespace gpuvet::sim::engine {

Outcome enter(const Call& call) noexcept {
  return dispatch(call, {.needs = Need::nothing}, [](Machine&) {});
}

Outcome trap(const Call& call, const char* reason) noexcept {
  return dispatch(call, {.needs = Need::nothing},
                  [&](Machine&) { throw Misuse(Status::unknown, reason); });
}

Outcome unsimulated(const Call& call) noexcept {
  return dispatch(call, {.needs = Need::nothing}, [&](Machine&) {
    report_once(root_layout::unsimulated_tag, call.name);
    throw ApiError({Status::not_supported});
  });
}

Outcome init_driver(const Call& call, unsigned flags) noexcept {
  return dispatch(call, {.needs = Need::nothing}, [&](Machine& machine) {
    if (call.api == Api::runtime) {  // HIP initialises before it checks the flags.
      machine.require_driver(call);
    }
    require(flags == 0, Status::invalid_value);
    if (call.api == Api::driver) {
      machine.start(call.library->release.data());
      call.library->init_count = 1;
    }
  });
}

Outcome cuda_driver_version(const Call& call, int* version) noexcept {
  return dispatch(call, {.needs = Need::nothing}, [&](Machine& machine) {
    require(version != nullptr, Status::invalid_value);
    const Scenario& scenario = machine.scenario;
    if (call.api == Api::runtime) {
      *version = scenario.stub_driver ? 0 : scenario.cuda_driver_version;
    } else {
      *version = libcuda_version(scenario);
    }
  });
}

Outcome loading_mode(const Call& call, int* mode) noexcept {
  return dispatch(call, {.needs = Need::driver}, [&](Machine& machine) {
    require(mode != nullptr, Status::invalid_value);
    *mode = machine.loads_eagerly ? 1 : 2;
  });
}

Outcome count_devices(const Call& call, int* count) noexcept {
  const Need needs = call.api == Api::driver ? Need::driver : Need::nothing;
  return dispatch(call, {.needs = needs}, [&](Machine& machine) {
    require(count != nullptr, Status::invalid_value);
    if (call.vendor == Vendor::amd) {
      *count = 0;  // On failure HIP writes 0, while CUDA leaves the count unchanged.
    }
    machine.require_driver(call);
    *count = static_cast<int>(machine.visible_devices().size());
  });
}

Outcome select_device(const Call& call, int ordinal) noexcept {
  return dispatch(call, {.needs = Need::driver, .ordinal = ordinal}, [&](Machine& machine) {
    machine.thread() = {.device = machine.device_at(ordinal)};
    machine.require_context(call);
  });
}

Outcome describe_device(const Call& call, int ordinal, DeviceInfo& info) noexcept {
  return dispatch(call, {.needs = Need::driver, .ordinal = ordinal}, [&](Machine& machine) {
    const int index = machine.device_at(ordinal);
    const DeviceSpec& device = machine.scenario.devices[index];
    info = {.name = device.name.c_str(),
            .architecture = device.architecture.c_str(),
            .uuid = device.uuid,
            .instance_uuid = device.mig_uuid.value_or(device.uuid),
            .memory_bytes = device.memory_bytes,
            .major = device.major,
            .minor = device.minor,
            .pci_bus = 1 + index,
            .integrated = device.integrated,
            .limits = device.limits};
  });
}

Outcome check_context(const Call& call) noexcept {
  // A CUDA runtime that failed to initialise returns that error on every call.
  const Need needs = call.vendor == Vendor::nvidia ? Need::driver : Need::nothing;
  return dispatch(call, {.needs = needs}, [](Machine& machine) {
    if (!machine.queues.empty()) {
      machine.checked_queue(machine.current_device());
    }
  });
}

}  // namespace gpuvet::sim::engine
