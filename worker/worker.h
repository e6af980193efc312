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

/// A process that loads one target. Under a supervisor it reports on the channel; alone it prints.
class Worker : Immovable {
 public:
  Worker(WorkerTask task, Descriptor channel);

  const WorkerTask& task() const { return task_; }
  const RunConfig& config() const { return task_.config; }
  const Target& target() const { return target_; }
  bool is_supervised() const { return channel_.is_open(); }

  /// Loads the pinned drivers, before anything else can. Throws LoadError.
  void load_pins();

  /// Loads the target, and gives the devices that the options choose. Throws LoadError.
  std::vector<DeviceStack> load();

  /// Numbers, past the driver's last, for the GPUs that load() found it not to list. The caller
  /// takes over reporting them: a worker that is given one as its device fails.
  std::vector<int> take_unlisted_gpus();

  /// Precondition: load() gave the rig. Throws LoadError.
  std::unique_ptr<GemmContext> open(const DeviceStack& device_stack);

  /// Null where there is none. Precondition: load() gave the rig.
  std::unique_ptr<Monitor> open_monitor(const DeviceStack& device_stack);

  /// Tells the user if it has to fall back to the host. Precondition: open() gave the engine.
  std::unique_ptr<Operands> open_operands(const GemmContext& engine,
                                          const DeviceStack& device_stack) const;

  /// Reports on one library, instead of loading the target. Throws LoadError.
  void examine(const VendorApi& api);

  /// Drops the cases that a supervisor already has, and tells it the rest.
  std::vector<std::string> plan(std::vector<std::string> ids) const;

  /// Starts a case's deadline, or starts it again. `flops` is the work until the next call.
  void begin_case(const std::string& id, double flops = 0) const;

  /// Starts the deadline of a step between cases.
  void begin_step(const std::string& what) const;

  /// Starts the deadline for releasing the device, once its last case is over.
  void announce_release();

  /// After a failure: if it killed the device's context, asks the supervisor for a fresh process,
  /// and does not return.
  void restart_if_dead(const DeviceContext& engine) const;

  /// Does nothing without a supervisor.
  void send(const Message& message) const;

  /// Says that it is ready, and gives the supervisor's answer.
  std::string await_order() const;

  /// Waits until no other worker has its turn. See message::WantsTurn.
  void await_turn() const;

  /// The two ways to end. Each gives the process's exit code.
  ExitCode finish(ExitCode code);
  ExitCode report_unusable(const Diagnostic& problem) const;

 private:
  /// From here on each vendor call is announced too, until a device is open.
  void announce(LoadStep step, const std::string& what);
  void report_kernel(const KernelRecord& kernel);
  void look_for_unlisted_gpus(const std::vector<DeviceStack>& visible);
  void leave_out_optional_devices(std::vector<DeviceStack>& chosen,
                                  const std::vector<DeviceStack>& visible);
  std::optional<Diagnostic> suspect_kernels(const DeviceInfo& device);
  bool fails_in_another_process(const DeviceInfo& device) const;

  WorkerTask task_;
  const Target& target_;
  Descriptor channel_;
  LoadContext context_;
  CallObserver observer_;
  std::vector<PinnedDriver> pins_;
  Loader loader_;
  double slowest_flops_per_second_;
  bool found_device_ = false;
  bool only_optional_devices_ = false;
  std::vector<int> unlisted_gpus_;
  Diagnostic unlisted_problem_;
  bool in_cases_ = false;
  std::mutex reporting_;
  std::set<std::string> warned_;
};

}  // namespace gpuvet
