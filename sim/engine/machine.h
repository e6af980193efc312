#pragma once

#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "sim/engine/fault_script.h"
#include "sim/engine/gemm_history.h"
#include "sim/engine/handle_table.h"
#include "sim/engine/lt_call.h"
#include "sim/engine/memory.h"
#include "sim/engine/objects.h"
#include "sim/engine/work_queue.h"

namespace gpuvet::sim {

/// What the calling thread has made current.
struct ThreadState {
  std::optional<int> device;
  ContextHandle context = ContextHandle::null;
};

/// The state of one vendor's stack in this process. A `device` is an index in the scenario's
/// devices; an `ordinal` is the number that the program knows it by.
struct Machine : Immovable {
  explicit Machine(Scenario description);

  /// Starts the driver as a user-mode driver of that release would, or refuses.
  void start(std::string_view release);
  bool has_started() const { return started_; }
  /// Throws Misuse if the called library has not started. Refuses if it is a runtime, and cannot.
  void require_driver(const Call& call);

  /// They follow the environment until the driver starts.
  const std::vector<int>& visible_devices();
  std::optional<int> find_device(int ordinal);
  /// Refuses an ordinal that is out of range.
  int device_at(int ordinal);
  int ordinal_of(int device);

  ThreadState& thread() const;
  int current_device();
  /// Refuses if the driver API has no context. The runtime makes the primary one current.
  void require_context(const Call& call);
  /// Throws Misuse for a context that is not alive.
  int device_of(ContextHandle context);

  /// Refuses if the device has a sticky error.
  WorkQueue& healthy_queue(int device);
  /// A default stream is the current device's.
  Stream find_stream(StreamHandle handle, Status if_stale = Status::invalid_handle);
  StreamHandle add_stream(const Stream& stream);
  std::size_t free_bytes(int device) const;
  void unload(const Module& module);

  std::vector<std::string> describe_leaks() const;

  const Scenario scenario;
  const double flops_per_second;  // With this process's luck.
  FaultScript script;
  GemmHistory gemm_history;
  Memory memory;
  std::vector<WorkQueue> queues;  // These two have one for each device.
  std::vector<PrimaryContext> primaries;
  HandleTable<StreamHandle, Stream> streams{"stream"};
  HandleTable<EventHandle, Event> events{"event"};
  HandleTable<BlasHandle, BlasContext> blas_contexts{"BLAS handle"};
  HandleTable<DescriptorHandle, Descriptor> descriptors{"Lt descriptor"};
  HandleTable<PartitionHandle, Partition> partitions{"resource descriptor"};
  HandleTable<ContextHandle, CreatedContext> created_contexts{"context"};
  HandleTable<GreenHandle, GreenContext> green_contexts{"green context"};
  HandleTable<ModuleHandle, Module> modules{"module"};
  HandleTable<FunctionHandle, Function> functions{"function's module"};
  HandleTable<ProgramHandle, Program> programs{"compiler program"};
  /// What lies under each thread's current context. Not thread-local, which ends before statics do.
  std::map<std::thread::id, std::vector<ThreadState>> covered_contexts;
  std::vector<std::string> abandoned;  // What was still alive when its context ended.
  unsigned splits = 0;                 // How often resources have been split.
  int nvml_starts = 0;
  bool loads_eagerly = false;

 private:
  std::vector<int> visible_;
  bool started_ = false;
};

/// Null, and the aliases of the legacy and the per-thread default stream.
inline bool is_default(StreamHandle stream) {
  return stream <= StreamHandle{2};
}

}  // namespace gpuvet::sim
