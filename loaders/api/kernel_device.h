#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "loaders/api/device.h"
#include "model/device/api_report.h"

namespace gpuvet {

struct LaunchShape {
  std::array<unsigned, 3> grid{1, 1, 1};
  std::array<unsigned, 3> block{1, 1, 1};
  unsigned shared_bytes = 0;  // Dynamic shared memory.
};

struct KernelArgument {
  void* value;
  std::size_t bytes;
};

struct KernelAttributes {
  int max_threads_per_block = 0;
  int registers = 0;  // 0 on OpenCL, which does not report it.
  int static_shared_bytes = 0;
  int local_bytes = 0;
};

class Kernel : Immovable {
 public:
  virtual ~Kernel() = default;

  virtual KernelAttributes attributes() const = 0;

  /// CUDA refuses a launch with over 48 KiB of shared memory until this has allowed it.
  virtual void allow_shared_bytes(int dynamic_bytes) = 0;

  /// The number of such blocks that fit on a multiprocessor, if the driver reports it.
  virtual std::optional<std::int64_t> resident_blocks(int threads,
                                                      std::size_t dynamic_bytes) const = 0;

  /// The values have the types of the kernel's parameters; a buffer's is its handle.
  /// One thread at a time may launch a kernel.
  template <class... Values>
  void launch(Stream& stream, const LaunchShape& shape, Values... values) {
    const std::array<KernelArgument, sizeof...(Values)> arguments{
        KernelArgument{static_cast<void*>(&values), sizeof(Values)}...};
    enqueue(stream, shape, arguments);
  }

 private:
  virtual void enqueue(Stream& stream, const LaunchShape& shape,
                       std::span<const KernelArgument> arguments) = 0;
};

/// Loaded device code. It must outlive its kernels and globals, and the work that uses them.
class Module : Immovable {
 public:
  virtual ~Module() = default;

  virtual std::unique_ptr<Kernel> kernel(const std::string& name) const = 0;

  /// A `__device__` variable. The buffer has its size, so that a longer copy is refused.
  virtual Buffer global(const std::string& name) const = 0;
};

/// The partition step size. `finest` gives up thread-block clusters to allow smaller steps.
enum class PartitionGranularity { clusters, finest };

/// A device that can run gpuvet's own kernels.
class CodeDevice : public Device {
 public:
  /// For a partition, `multiprocessors` is the number that it was granted.
  virtual DeviceLimits limits() const = 0;

  /// Loads a cubin, PTX or an AMD code object; on OpenCL, source text.
  virtual std::unique_ptr<Module> load_module(std::string image) = 0;
};

/// A device with the full CUDA driver API or HIP API. A missing feature throws Unsupported.
class KernelDevice : public CodeDevice {
 public:
  /// The stack size of each thread. The driver may round a new limit up.
  virtual std::size_t stack_bytes() const = 0;
  virtual void set_stack_bytes(std::size_t bytes) = 0;

  /// Maps host memory for kernels to access. The memory must outlive the buffer.
  virtual Buffer map_host(std::span<std::byte> memory) = 0;

  /// Non-blocking queries. The stream or event must belong to this device.
  virtual bool is_idle(const Stream& stream) const = 0;
  virtual bool has_passed(const Event& event) const = 0;

  /// Splits the device into up to `count` partitions of at least `multiprocessors` each. Partitions
  /// from separate calls overlap. None is made current.
  virtual std::vector<std::unique_ptr<KernelDevice>> partition(unsigned count,
                                                               unsigned multiprocessors,
                                                               PartitionGranularity grain) = 0;
};

}  // namespace gpuvet
