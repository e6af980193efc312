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
#include "sim/engine/machine.h"

namespace gpuvet::sim {

/// Nothing if the program runs without a launcher. Throws if the file is damaged.
std::optional<Scenario> read_staged_scenario();

/// The simulator's state in this process, made at the first call. It is never destroyed, so that a
/// program's static destructors can still release what they own; leaks are counted after those.
class Process : Immovable {
 public:
  /// Throws if the staged scenario cannot be read.
  static Process& instance();

  /// Guards the machines.
  std::mutex& mutex() { return mutex_; }
  Machine& machine(Vendor vendor) { return machines_[static_cast<std::size_t>(vendor)]; }

  /// Whether this is a copy that fork made, and that still holds its parent's state.
  bool is_forked() const { return id_ != process_id(); }
  /// Makes a forked copy a process of its own, unless a GPU's driver had started: NVML and the
  /// CPU BLAS survive a fork, and CUDA and HIP do not.
  bool try_to_outgrow_parent();

  /// Written at once, so that it survives a crash.
  void report_misuse(const Call& call, std::string_view mistake) const;
  void report_leaks();

  // The caller of these holds the lock.

  /// Tells the launcher a fact, unless it has been told already.
  void note(std::string_view tag, std::string_view fact);
  void trace_call(const Call& call);
  void trace_refusal(const Call& call, Outcome outcome);

 private:
  Process(const std::string& root, const std::optional<Scenario>& staged);

  void start_report(const fs::path& folder);
  void report(std::string_view tag, std::string_view text) const;

  std::atomic<int> id_ = process_id();
  std::string report_path_;  // Empty when no launcher is there to read it.
  bool traces_ = false;
  std::map<std::string, std::int64_t> traced_calls_;
  std::set<std::string> notes_;
  std::mutex mutex_;
  std::array<Machine, 3> machines_;  // By vendor.
};

}  // namespace gpuvet::sim
