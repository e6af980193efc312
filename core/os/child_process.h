#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/os/descriptor.h"
#include "core/os/environment.h"
#include "core/os/host.h"

namespace gpuvet {

struct Command {
  std::vector<std::string> arguments;  // The first is the program, found on PATH if it has no '/'.
  Environment environment = current_environment();
};

struct ExitStatus {
  int code = 0;
  int signal = 0;  // Non-zero if a signal ended the process.

  /// As a shell reports it: 128 plus the number for a signal.
  int shell_code() const { return signal != 0 ? 128 + signal : code; }
  bool aborted() const;
  /// By its own fault, and not by a signal from outside.
  bool crashed() const;
  /// Such as "exited with status 2" or "was killed by signal 11 (Segmentation fault)".
  std::string describe() const;
};

/// A supervised child that never outlives this object or this process. The two exchange lines on a
/// channel of their own, apart from stdout and stderr, where libraries print what they like.
class ChildProcess : Immovable {
 public:
  /// The channel's descriptor in the child.
  static constexpr int channel_descriptor = 3;

  enum class Event { line, ended, timed_out };

  /// Someone else's program gets no channel and no terminal, and dumps no core. What it starts is
  /// killed with it.
  enum class Kind { ours, foreign };

  /// Throws Error if the program cannot be started.
  explicit ChildProcess(const Command& command, Kind kind = Kind::ours);
  ~ChildProcess();

  /// Waits for the channel's next line. `ended` comes after the last one, once the child is gone.
  Event wait(Seconds deadline);

  /// A child that has gone misses it, and wait() then says how it went.
  void send_line(const std::string& line) const;

  /// Stops all its threads, and lets them go on.
  void pause();
  void resume();

  /// False if the child survives SIGKILL, as one stuck inside a driver does; it is then left.
  bool kill();

  /// The line of the last `line` event.
  const std::string& line() const { return line_; }
  /// Precondition: the child has ended or was killed.
  ExitStatus status() const { return status_.value(); }
  /// The last megabyte or so of stdout and stderr.
  const std::string& output() const { return output_; }
  int id() const { return id_; }

 private:
  bool take_line();
  bool read_available(int timeout_ms);
  bool has_ended();

  int id_ = -1;
  bool leads_group_;
  Descriptor channel_;
  Descriptor output_pipe_;
  std::string unread_;
  std::string line_;
  std::string output_;
  std::optional<ExitStatus> status_;
  bool abandoned_ = false;
};

/// Runs a program on this process's own terminal and waits for it, passing interrupts on.
/// Throws Error if it cannot be started.
ExitStatus run_in_foreground(const Command& command);

/// Becomes the program. Throws Error if it cannot be started.
[[noreturn]] void replace_process(const Command& command);

/// Starts this program again in this process, by the path that started it, so that it keeps its
/// name whatever the first argument is. Throws Error if it cannot be started.
[[noreturn]] void restart_process(const Command& command);

}  // namespace gpuvet
