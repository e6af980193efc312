#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "core/os/descriptor.h"
#include "loaders/api/loader.h"
#include "loaders/api/vendor_api.h"
#include "loaders/discovery/pinning.h"
#include "model/device/severity.h"
#include "model/protocol/message.h"
#include "model/protocol/task.h"
#include "worker/call_observer.h"
#include "worker/operands/operands.h"

namespace gpuvet {

class KernelLoader;

/// The state of a process that loads one target. It reports to its supervisor on the channel, or
/// prints if it has none. worker_devices.cpp has the functions that load and open devices.
class Worker : Immovable {
 public:
  Worker(WorkerTask task, Descriptor channel);

  const WorkerTask& task() const { return task_; }
  const RunConfig& config() const { return task_.config; }
  const Target& target() const { return target_; }
  bool is_supervised() const { return channel_.is_open(); }

  /// Loads the pinned drivers. Call it before any library can load another copy. Throws LoadError.
  void load_pins();

  /// Loads the target, and returns the selected devices. Throws LoadError.
  std::vector<DeviceStack> load();

  /// Returns made-up indices for the GPUs that the kernel sees but the driver does not list. The
  /// caller must then report them. A worker that is given such an index as its device is skipped
  /// with a warning, or fails if the GPU is known to be lost.
  std::vector<int> take_unlisted_gpus();

  /// Opens a device that load() returned. Throws LoadError.
  std::unique_ptr<GemmContext> open(const DeviceStack& device_stack);

  /// Opens the sensors of a device that load() returned. Returns null if it has none.
  std::unique_ptr<Monitor> open_monitor(const DeviceStack& device_stack);

  /// Prepares to fill and check matrices on the device. Tells the user if the host has to do that.
  std::unique_ptr<Operands> open_operands(const DeviceContext& context,
                                          const DeviceStack& device_stack) const;

  /// Prepares to load gpuvet's kernels on the device, whichever library the target is.
  std::unique_ptr<KernelLoader> open_kernel_loader(const DeviceContext& context,
                                                   const DeviceStack& device_stack) const;

  /// Reports on one vendor library, instead of loading the target. Throws LoadError.
  void examine(const VendorApi& api);

  /// True for a Vulkan device that is a CPU, such as lavapipe.
  bool is_software_vulkan(const DeviceInfo& device) const {
    return target_.platform == Platform::vulkan && device.kind == DeviceKind::cpu;
  }

  /// Removes the cases that are finished or skipped, and sends the rest to the supervisor.
  std::vector<std::string> plan(std::vector<std::string> ids) const;

  /// Starts or restarts a case's deadline. `flops` is the work to be done before the next restart.
  void begin_case(const std::string& id, double flops = 0) const;

  /// Starts the deadline of a step between cases.
  void begin_step(const std::string& what) const;

  /// Starts the deadline for releasing the device, once its last case is over.
  void announce_release();

  /// Call after a failure. If the device's context is dead, asks the supervisor for a new process,
  /// and does not return.
  void restart_if_dead(const DeviceContext& context) const;

  /// Sends a message, or does nothing if there is no supervisor.
  void send(const Message& message) const;

  /// Sends Ready, and returns the supervisor's request.
  std::string await_request() const;

  /// Waits until no other worker has its turn. See message::WantsTurn.
  void await_turn() const;

  /// A worker ends with one of these two. Each returns the process's exit code.
  ExitCode finish(ExitCode code);
  ExitCode report_unusable(const Diagnostic& diagnostic) const;

 private:
  /// A cold cuBLASLt takes about 2,000 major page faults, and a container's image may be fetched
  /// over the network as it is read.
  static constexpr double open_library_seconds = 300;
  /// Eight cold GPUs are slow to start, and any call may be the one that compiles a kernel.
  static constexpr double call_seconds = 120;
  /// lavapipe compiles a shader at its first call, and some of ggml's take minutes of CPU time.
  static constexpr double software_vulkan_call_seconds = 1800;
  /// These rates are far below any working device's, so that only a hang misses a deadline.
  static constexpr double slowest_cpu_flops = 1e8;
  static constexpr double slowest_gpu_flops = 1e10;

  /// Starts a step's deadline. Until a device is open, each vendor call is then announced too.
  void announce(LoadStep step, const std::string& what);
  void report_kernel(const KernelRecord& kernel);
  void look_for_unlisted_gpus(const std::vector<DeviceStack>& visible);
  void leave_out_optional_devices(std::vector<DeviceStack>& chosen,
                                  const std::vector<DeviceStack>& visible);
  std::optional<Diagnostic> diagnose_missing_kernels(const DeviceInfo& device);
  bool fails_in_another_process(const DeviceInfo& device) const;

  WorkerTask task_;
  const Target& target_;
  Descriptor channel_;
  LoadContext context_;
  CallObserver observer_;
  std::vector<PinnedDriver> pins_;
  Loader loader_;
  double case_seconds_ = call_seconds;
  double slowest_flops_per_second_ = slowest_cpu_flops;
  bool found_device_ = false;
  bool only_optional_devices_ = false;
  std::vector<int> unlisted_gpus_;
  std::optional<Diagnostic> missing_gpus_;
  bool in_cases_ = false;
  std::mutex reporting_;
  std::set<std::string> warned_;
};

}  // namespace gpuvet
