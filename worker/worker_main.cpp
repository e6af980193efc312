#include "worker/worker_main.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "worker/registry.h"
#include "worker/standalone_task.h"

namespace gpuvet {
namespace {

/// Keeps a library that calls exit(0) from making the run look like a pass. A supervised worker
/// needs no guard, because its supervisor notices the missing Finished message.
class ExitGuard : Immovable {
 public:
  explicit ExitGuard(bool armed) {
    armed_ = armed;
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

/// For tile-cuda and tile-hip, NAME@PATH pins the driver and overrides --cuda-lib or --rocm-lib.
void apply_target_pin(WorkerTask& task) {
  const Target& target = target_named(task.target.name);
  const fs::path pin = task.target.pin;
  if (target.own_kernels && traits_of(target.platform).has_vendor_driver() && !pin.empty()) {
    std::error_code ignored;
    task.config.drivers.pins[target.platform] =
        fs::is_regular_file(pin, ignored) ? pin.parent_path() : pin;
  }
}

WorkerTask request_task(const Descriptor& channel) {
  channel.write_all(encode(message::WantsTask{}) + '\n');
  return decode_task(channel.read_line());
}

/// Restarts this process if a pinned driver needs another environment. Returns only if no restart
/// is needed, or with the reason why the pin cannot work.
std::optional<Diagnostic> try_restart(const DriverSettings& drivers, int argc, char** argv) {
  try {
    restart_for_pins(driver_specs(), {.environment = current_environment(), .drivers = drivers},
                     {argv, argv + argc});
    return std::nullopt;
  } catch (const LoadError& error) {
    return error.diagnostic();
  }
}

}  // namespace

int worker_main(const CommandSpec& program, int argc, char** argv,
                const std::function<ExitCode(Worker&)>& body) {
  return run_main(program.name, [&] {
    const std::optional<CommandLine> line = parse_command_line(program, argc, argv);
    if (!line) {
      return ExitCode::ok;
    }
    Descriptor channel(static_cast<int>(line->config.channel.value_or(-1)));
    WorkerTask task = channel.is_open() ? request_task(channel) : standalone_task(*line);
    task.config.command = program.id;
    task.framework_arguments.insert(task.framework_arguments.begin(), argv[0]);
    apply_target_pin(task);
    // Listing needs no driver, and each listed test checks the pins itself.
    const bool needs_drivers = !task.config.list_suites;
    const std::optional<Diagnostic> pin_failure =
        needs_drivers ? try_restart(task.config.drivers, argc, argv) : std::nullopt;
    channel.close_on_exec();  // Not earlier: a restarted process asks for its task again.
    Worker worker(std::move(task), std::move(channel));
    if (pin_failure) {
      return worker.report_unusable(*pin_failure);
    }
    const ExitGuard guard(!worker.is_supervised());
    try {
      if (needs_drivers) {
        worker.load_pins();
      }
      return worker.finish(body(worker));
    } catch (const LoadError& error) {
      return worker.report_unusable(error.diagnostic());
    } catch (const UsageError& error) {
      worker.send(message::BadUsage{error.what()});
      throw;
    }
  });
}

std::vector<char*> to_argv(std::vector<std::string>& arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);
  return argv;
}

}  // namespace gpuvet
