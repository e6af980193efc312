#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "sim/scenario/figures.h"
#include "sim/scenario/vendor.h"

// What passes between the facades and the engine. It is all plain data, because each library may
// have a C++ runtime of its own.
namespace gpuvet::sim {

/// One loaded file of libcuda or NVML. A process may hold several, and each starts by itself.
struct DriverCopy {
  bool is_stub = false;
  std::array<char, 48> release{};  // From its file's name; empty if that has none.
  int starts = 0;
  bool has_stopped = false;
};

/// The libraries over the runtime count as the runtime.
enum class Api { runtime, driver, nvml };

/// The entry point that a program called.
struct Call {
  const char* name;
  Vendor vendor;
  int release;  // The CUDA or ROCm major version of the library that exports it.
  Api api = Api::runtime;
  DriverCopy* copy = nullptr;  // Null for the runtime.
};

/// CUDA's driver and the two runtimes agree on the numbers of those of these that they have.
enum class Status {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  invalid_configuration = 9,
  invalid_device_pointer = 17,
  invalid_direction = 21,
  stub_library = 34,
  insufficient_driver = 35,
  no_device = 100,
  invalid_device = 101,
  invalid_image = 200,
  invalid_context = 201,
  no_binary_for_gpu = 209,
  unsupported_limit = 215,
  invalid_ptx = 218,
  unsupported_ptx_version = 222,
  invalid_handle = 400,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  context_destroyed = 709,
  already_registered = 712,
  not_registered = 713,
  not_permitted = 800,
  not_supported = 801,
  driver_mismatch = 803,
  invalid_resource_type = 914,
  invalid_resource_configuration = 915,
  unknown = 999,
};

struct Outcome {
  Status status = Status::success;
  bool verbatim = false;  // The number is already the called library's own: do not translate it.

  bool ok() const { return status == Status::success; }
  int code() const { return static_cast<int>(status); }
};

// Pointers to the caller. They point at nothing, and no value is ever issued twice.
enum class StreamHandle : std::uintptr_t { null };
enum class EventHandle : std::uintptr_t { null };
enum class BlasHandle : std::uintptr_t { null };
enum class ContextHandle : std::uintptr_t { null };
enum class GreenHandle : std::uintptr_t { null };
enum class PartitionHandle : std::uintptr_t { null };
enum class ModuleHandle : std::uintptr_t { null };
enum class FunctionHandle : std::uintptr_t { null };
enum class ProgramHandle : std::uintptr_t { null };
enum class NvmlHandle : std::uintptr_t { null };

/// cudaMemcpyKind and hipMemcpyKind.
enum class Direction { host_to_host, host_to_device, device_to_host, device_to_device, inferred };

/// Whether a copy is done when its call returns.
enum class Copying { queued, synchronous };

struct DeviceFacts {
  const char* name = "";
  const char* architecture = "";
  Uuid uuid{};
  Uuid instance_uuid{};  // That of the MIG instance, if the device is one.
  std::size_t memory_bytes = 0;
  int major = 0;
  int minor = 0;
  int pci_bus = 0;
  bool integrated = false;
  Limits limits;
};

struct SystemFacts {
  const char* kernel_driver = "";
  unsigned device_count = 0;
};

/// What NVML or AMD SMI knows of a GPU or of a MIG instance.
struct SensorFacts {
  const char* name = "";
  std::array<char, 48> uuid{};
  bool is_instance = false;
  bool has_instance = false;
  std::optional<unsigned> own_process;  // Its id, if it has a context on the device.
  std::uint64_t usable_bytes = 0;
  std::uint64_t used_bytes = 0;
  Readings readings;
  int pci_bus = 0;
  unsigned index = 0;  // NVML's.
  int major = 0;
  int minor = 0;
  bool counts_throttling = false;  // As an MI300 does, in the place of saying why it is throttled.
  const char* compute_partition = "";
  const char* memory_partition = "";
};

/// CUdevResource. What lies between the type and the count is the driver's own.
struct SmResource {
  int type = 0;
  int device = 0;
  unsigned seal = 0;
  unsigned split = 0;  // Which call made it; 0 if it is no part of a split.
  unsigned part = 0;
  std::array<char, 76> unused{};
  unsigned multiprocessors = 0;
  unsigned minimum = 0;
  unsigned step = 0;
  std::array<char, 36> reserved{};
};
static_assert(sizeof(SmResource) == 144 && offsetof(SmResource, multiprocessors) == 96);

struct TextBuffer {
  char* data = nullptr;
  std::size_t size = 0;
};

enum class ProgramPart { log, ptx, binary };

struct Launch {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  unsigned shared_bytes = 0;
  StreamHandle stream = StreamHandle::null;
  void** parameters = nullptr;
  void** extra = nullptr;
};

inline int max_block_size(Vendor vendor, const Limits& limits, std::size_t axis) {
  return vendor == Vendor::nvidia && axis == 2 ? 64 : limits.threads_per_block;
}

inline int max_grid_size(Vendor vendor, std::size_t axis) {
  const int across = vendor == Vendor::nvidia ? 65'535 : 65'536;
  return axis == 0 ? INT32_MAX : across;
}

}  // namespace gpuvet::sim
