#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"
#include "sim/scenario/root_layout.h"

namespace gpuvet::sim::engine {

Outcome enter(const Call& call) noexcept {
  return dispatch_plain(call, {.needs = Need::nothing}, [](Machine&) {});
}

Outcome trap(const Call& call, const char* reason) noexcept {
  return dispatch_plain(call, {.needs = Need::nothing},
                        [&](Machine&) { throw Misuse(Status::unknown, reason); });
}

Outcome unsimulated(const Call& call) noexcept {
  return dispatch_plain(call, {.needs = Need::nothing}, [&](Machine&) {
    note_fact(root_layout::unsimulated_tag, call.name);
    throw Refusal({Status::not_supported});
  });
}

Outcome start_driver(const Call& call, unsigned flags) noexcept {
  return dispatch_plain(call, {.needs = Need::nothing}, [&](Machine& machine) {
    if (call.api == Api::runtime) {  // HIP starts before it looks at the flags.
      machine.require_driver(call);
    }
    require(flags == 0, Status::invalid_value);
    if (call.api == Api::driver) {
      machine.start(call.copy->release.data());
      call.copy->starts = 1;
    }
  });
}

Outcome cuda_driver_version(const Call& call, int* version) noexcept {
  return dispatch_plain(call, {.needs = Need::nothing}, [&](Machine& machine) {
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
  return dispatch_plain(call, {.needs = Need::driver}, [&](Machine& machine) {
    require(mode != nullptr, Status::invalid_value);
    *mode = machine.loads_eagerly ? 1 : 2;
  });
}

Outcome count_devices(const Call& call, int* count) noexcept {
  const Need needs = call.api == Api::driver ? Need::driver : Need::nothing;
  return dispatch_plain(call, {.needs = needs}, [&](Machine& machine) {
    require(count != nullptr, Status::invalid_value);
    if (call.vendor == Vendor::amd) {
      *count = 0;  // On failure HIP writes this, where CUDA leaves the count untouched.
    }
    machine.require_driver(call);
    *count = static_cast<int>(machine.visible_devices().size());
  });
}

Outcome select_device(const Call& call, int ordinal) noexcept {
  return dispatch_plain(call, {.needs = Need::driver, .ordinal = ordinal}, [&](Machine& machine) {
    machine.thread() = {.device = machine.device_at(ordinal)};
    machine.require_context(call);
  });
}

Outcome describe_device(const Call& call, int ordinal, DeviceFacts& facts) noexcept {
  return dispatch_plain(call, {.needs = Need::driver, .ordinal = ordinal}, [&](Machine& machine) {
    const int index = machine.device_at(ordinal);
    const DeviceSpec& device = machine.scenario.devices[index];
    facts = {.name = device.name.c_str(),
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
  // A CUDA runtime that cannot start says so however often it is asked.
  const Need needs = call.vendor == Vendor::nvidia ? Need::driver : Need::nothing;
  return dispatch_plain(call, {.needs = needs}, [](Machine& machine) {
    if (!machine.queues.empty()) {
      machine.healthy_queue(machine.current_device());
    }
  });
}

}  // namespace gpuvet::sim::engine
