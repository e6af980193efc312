#include "worker/worker_main.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "worker/registry.h"

namespace gpuvet {
namespace {

std::string_view program_name(Role role) {
  return role == Role::probe         ? "gpuvet-probe"
         : role == Role::conformance ? "gpuvet-conformance"
                                     : "gpuvet-bench";
}

/// While one exists, a library that calls exit(0) cannot make the run look like a pass.
/// A supervisor needs no such guard: it misses the Finished message.
class ExitGuard : Immovable {
 public:
  explicit ExitGuard(bool wanted) {
    armed_ = wanted;
    std::atexit([] {
      if (armed_) {
        std::fputs("\ngpuvet: a library ended the process before the run was over\n", stderr);
        std::fflush(nullptr);
        std::_Exit(static_cast<int>(ExitCode::finding));
      }
    });
  }
  ~ExitGuard() { armed_ = false; }

 private:
  static inline std::atomic<bool> armed_ = false;
};

/// Before the worker exists, since that closes the channel to any program that follows.
std::optional<Diagnostic> try_restart(const WorkerOptions& options, int argc, char** argv) {
  try {
    restart_for_pins(driver_specs(),
                     {.environment = current_environment(), .drivers = options.drivers},
                     {argv, argv + argc});
    return std::nullopt;
  } catch (const LoadError& error) {
    return error.problem();
  }
}

}  // namespace

int worker_main(Role role, int argc, char** argv, const std::function<ExitCode(Worker&)>& body) {
  return run_main(program_name(role), [&] {
    std::optional<WorkerOptions> options = parse_worker_options(role, argc, argv);
    if (!options) {
      return ExitCode::ok;
    }
    const std::optional<Diagnostic> pin_problem = try_restart(*options, argc, argv);
    Worker worker(std::move(*options));
    if (pin_problem) {
      return worker.report_unusable(*pin_problem);
    }
    const ExitGuard guard(!worker.is_supervised());
    try {
      worker.load_pins();
      return worker.finish(body(worker));
    } catch (const LoadError& error) {
      return worker.report_unusable(error.problem());
    } catch (const UsageError& error) {
      worker.send(message::BadUsage{error.what()});
      throw;
    }
  });
}

}  // namespace gpuvet
