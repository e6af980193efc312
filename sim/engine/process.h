#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/os/files.h"
#include "core/os/host.h"
#include "sim/engine/state/machine.h"

namespace gpuvet::sim {

/// Returns nullopt if the program runs without the launcher. Throws if the file is damaged.
std::optional<Scenario> read_staged_scenario();

/// The simulator's state in this process, created at the first call. It is never destroyed, so that
/// a program's static destructors can still free resources. Leaks are counted after they run.
class Process : Immovable {
 public:
  /// Throws if the staged scenario cannot be read.
  static Process& instance();

  /// Guards the machines.
  std::mutex& mutex() { return mutex_; }
  Machine& machine(Vendor vendor) { return machines_[static_cast<std::size_t>(vendor)]; }

  /// True in a forked child that still holds its parent's state.
  bool is_forked() const { return id_ != own_process_id(); }
  /// Gives a forked child a report of its own. Returns false if a GPU driver was initialised: NVML
  /// and the CPU BLAS survive a fork, but CUDA and HIP do not.
  bool adopt_after_fork();

  /// Writes immediately, so that the line survives a crash.
  void report_misuse(const Call& call, std::string_view message) const;
  void report_leaks();

  // The next three functions require the lock.

  /// Writes a line to the report, unless this process has written it already.
  void note(std::string_view tag, std::string_view text);
  void trace_call(const Call& call);
  void trace_error(const Call& call, Outcome outcome);

 private:
  Process(const std::string& root, const std::optional<Scenario>& staged);

  void start_report(const fs::path& folder);
  void report(std::string_view tag, std::string_view text) const;

  std::atomic<int> id_ = own_process_id();
  std::string report_path_;  // Empty when no launcher is there to read it.
  bool traces_ = false;
  std::map<std::string, std::int64_t> traced_calls_;
  std::set<std::string> notes_;
  std::mutex mutex_;
  std::array<Machine, 3> machines_;  // By vendor.
};

}  // namespace gpuvet::sim
