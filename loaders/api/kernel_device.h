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
  unsigned shared_bytes = 0;  // Beyond the kernel's static ones.
};

struct KernelArgument {
  void* value;
  std::size_t bytes;
};

struct KernelAttributes {
  int max_threads_per_block = 0;
  int registers = 0;  // 0 on OpenCL, which does not say.
  int static_shared_bytes = 0;
  int local_bytes = 0;
};

class Kernel : Immovable {
 public:
  virtual ~Kernel() = default;

  virtual KernelAttributes attributes() const = 0;

  /// CUDA refuses a launch with over 48 KiB of shared memory until this has allowed it.
  virtual void allow_shared_bytes(int dynamic_bytes) = 0;

  /// How many such blocks fit a multiprocessor at once, if the driver can say.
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

/// How small a partition may be: `finest` gives up thread-block clusters for smaller steps.
enum class Grain { clusters, finest };

/// A device that runs code of our own.
class CodeDevice : public Device {
 public:
  /// Of a partition, the multiprocessors are those that it was granted.
  virtual DeviceLimits limits() const = 0;

  /// From a cubin, PTX or an AMD code object; on OpenCL, from source.
  virtual std::unique_ptr<Module> load_module(std::string image) = 0;
};

/// One with all of CUDA's driver API or HIP's. What it lacks throws Unsupported.
class KernelDevice : public CodeDevice {
 public:
  /// For each thread. The driver may round a new limit up.
  virtual std::size_t stack_bytes() const = 0;
  virtual void set_stack_bytes(std::size_t bytes) = 0;

  /// Lets kernels reach the caller's memory, which must outlive the buffer.
  virtual Buffer map_host(std::span<std::byte> memory) = 0;

  /// These do not wait. The stream or event is this device's.
  virtual bool is_idle(const Stream& stream) const = 0;
  virtual bool has_passed(const Event& event) const = 0;

  /// Devices with at least `multiprocessors` each: `count` of them, or as many as fit. They come
  /// from one split, since those of separate splits overlap. None of them is made current.
  virtual std::vector<std::unique_ptr<KernelDevice>> partition(unsigned count,
                                                               unsigned multiprocessors,
                                                               Grain grain) = 0;
};

}  // namespace gpuvet
