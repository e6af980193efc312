#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"

namespace gpuvet::sim::engine {
namespace {

constexpr unsigned registration_flags = 0xf;  // Portable, mapped, I/O memory and read-only.

}  // namespace

Outcome register_host(const Call& call, void* pointer, std::size_t bytes, unsigned flags) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    machine.checked_queue(machine.current_device());
    require(pointer != nullptr && bytes != 0 && flags <= registration_flags &&
                bytes <= UINTPTR_MAX - reinterpret_cast<std::uintptr_t>(pointer),
            Status::invalid_value);
    if (const Allocation* const taken = machine.memory.find_overlap(pointer, bytes)) {
      throw ApiError({taken->kind() == Allocation::Kind::registered ? Status::already_registered
                                                                    : Status::invalid_value});
    }
    machine.memory.add_registration(pointer, bytes);
  });
}

Outcome unregister_host(const Call& call, void* pointer) noexcept {
  return dispatch(call, {.runs_despite_failure = true}, [&](Machine& machine) {
    require(pointer != nullptr, Status::invalid_value);
    Allocation* const allocation = machine.memory.find(pointer);
    if (allocation == nullptr || allocation->address() != pointer ||
        allocation->kind() != Allocation::Kind::registered) {
      throw Misuse(Status::not_registered, "the pointer is not the start of a registered range");
    }
    for (WorkQueue& queue : machine.queues) {
      if (queue.uses(*allocation)) {
        if (call.vendor == Vendor::nvidia) {  // As in a free, HIP waits and CUDA does not.
          note_misuse(call, allocation->describe() + " unregistered while queued work uses it");
        }
        queue.finish_all();
      }
    }
    machine.memory.free(*allocation);
    machine.checked_queue(machine.current_device());
  });
}

Outcome map_host(const Call& call, void** mapped, void* pointer, unsigned flags) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    Allocation* const allocation = machine.memory.find(pointer);
    require(mapped != nullptr && flags == 0 && allocation != nullptr && !allocation->device(),
            Status::invalid_value);
    allocation->access("the pointer", machine.current_device(), pointer, 0, 1);
    allocation->map();
    *mapped = pointer;  // Addressing is unified.
  });
}

}  // namespace gpuvet::sim::engine
