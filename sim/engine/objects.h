#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "sim/engine/gemm_call.h"
#include "sim/engine/work_queue.h"
#include "sim/kernels/host_kernels.h"

// What the handles stand for. A `device` is always an index in the scenario's devices.
namespace gpuvet::sim {

struct Event {
  /// Shared with the queued work, which may outlive the event or be superseded.
  struct Recording {
    WorkQueue::Ticket ticket = 0;
    std::optional<double> time;  // Set when the device gets there.
  };

  int device = 0;
  bool keeps_time = true;
  std::shared_ptr<Recording> recording;  // Null until the first.
};

struct BlasContext {
  int device = 0;
  StreamHandle stream = StreamHandle::null;
  ContextHandle context = ContextHandle::null;  // The one that was current at its creation.
  int math = 0;                                 // These two are the vendor's own numbers.
  int atomics = 0;

  int& mode(BlasMode which) { return which == BlasMode::math ? math : atomics; }
};

/// A device's own context, which the driver API and the runtime share.
struct PrimaryContext {
  static constexpr std::size_t default_stack_bytes = 1024;

  ContextHandle handle = ContextHandle::null;  // The same in each of its lives.
  int retains = 0;
  int other_contexts = 0;      // Green and created ones, which keep their memory in this one.
  bool runtime_holds = false;  // Until the device is reset.
  std::size_t stack_bytes = default_stack_bytes;

  bool is_alive() const { return retains > 0 || other_contexts > 0 || runtime_holds; }
};

struct CreatedContext {
  int device = 0;
};

struct Partition {
  int device = 0;
  unsigned multiprocessors = 0;
};

struct GreenContext {
  int device = 0;
  unsigned multiprocessors = 0;
  ContextHandle context = ContextHandle::null;
};

struct Module {
  int device = 0;
  std::map<std::string, FunctionHandle> functions;
  std::map<std::string, Allocation*> globals;
};

struct Function {
  int device = 0;
  int static_shared_bytes = 0;
  int max_dynamic_shared_bytes = 0;
  int carveout_percent = -1;
  int built_for = 0;  // 90 for sm_90.
  std::string name;
  std::optional<host::HostKernel> own;  // If it is one of gpuvet's, and so really runs.

  int registers() const { return own.value_or(host::HostKernel{}).registers; }
};

struct Program {
  std::string source;
  std::string name;
  std::string log;
  std::string ptx;
  std::string binary;
};

}  // namespace gpuvet::sim
