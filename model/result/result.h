#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/config/driver_settings.h"
#include "model/config/selection.h"
#include "model/device/api_report.h"
#include "model/device/stack.h"
#include "model/result/algorithm_record.h"
#include "model/result/kernel_record.h"
#include "model/result/skip_reason.h"
#include "model/result/statistics.h"

namespace gpuvet {

enum class Outcome {
  passed,
  failed,
  skipped,
  advisory,  // Not as documented, by a check that has yet to prove itself on a real device.
  known,     // Failed, under a waiver. It is stored as `failed`, with that waiver.
};

constexpr EnumNames<Outcome, 5> names_of(Outcome /*tag*/) {
  return {{{Outcome::passed, "passed"},
           {Outcome::failed, "failed"},
           {Outcome::skipped, "skipped"},
           {Outcome::advisory, "advisory"},
           {Outcome::known, "known"}}};
}

/// Users' waivers and scripts match these: never rename one.
namespace finding_class {
inline constexpr const char* wrong_result = "wrong-result";
inline constexpr const char* memory = "memory";
inline constexpr const char* crash = "crash";  // Or a hang.
inline constexpr const char* contract = "contract";
}  // namespace finding_class

struct CaseResult {
  std::string id;
  Outcome outcome = Outcome::skipped;
  std::string message;
  std::string finding;   // Of a failure: one of finding_class's.
  std::string cause;     // A few words that failures of one cause share.
  std::string replay;    // The id of a smaller case that fails likewise, or replay_everything.
  std::string waiver;    // Why the failure is known.
  std::string left_out;  // Of a pass: why some of the case's problems did not run.
  std::optional<std::int64_t>
      problems_left_out;  // How many those are. Problems that cannot apply are not counted.
  std::optional<SkipReason> skip_reason;  // Of a skip.
  /// The type of the products that the library is asked for; empty if the case is not about one.
  std::string gemm_type;
  /// The shape or type, named by the user, that this case is for. Of the cases with one value, at
  /// least one must run.
  std::string requested;

  bool is_applicable() const { return skip_reason != SkipReason::not_applicable; }

  bool operator==(const CaseResult&) const = default;
};

inline CaseResult skipped_case(std::string id, SkipReason reason, std::string message) {
  return {.id = std::move(id), .message = std::move(message), .skip_reason = reason};
}

/// For a failure that needs the cases before it.
inline constexpr std::string_view replay_everything = "*";

inline bool has_failed(const CaseResult& result) {
  return result.outcome == Outcome::failed || result.outcome == Outcome::known;
}

/// Ends the id under which a worker's death after its last case is recorded.
inline constexpr std::string_view exit_case_suffix = ".exit";

/// Users' scripts match these: never rename one.
namespace sample_flag {
inline constexpr const char* throttled = "throttled";  // By anything but the power cap.
inline constexpr const char* busy = "busy";            // Another process was on the device.
inline constexpr const char* launches_timed = "launches-timed";  // The stream could not be held.
inline constexpr const char* unsettled = "unsettled";  // Speed or clock still moved after warm-up.
}  // namespace sample_flag

/// One timed run of back-to-back calls, whose output was then checked.
struct Sample {
  int round = 0;  // Each round is a fresh process.
  std::int64_t calls = 1;
  double nanoseconds = 0;      // For one call.
  double cpu_nanoseconds = 0;  // Likewise, over all the host's threads.
  std::map<std::string, double> telemetry;
  std::vector<std::string> throttle_reasons;
  std::vector<std::string> flags;  // Some of sample_flag's.

  bool has(std::string_view flag) const { return std::ranges::count(flags, flag) > 0; }
  bool operator==(const Sample&) const = default;
};

inline constexpr std::string_view gemm_prefix = "gemm/";
/// With a type's name or "memory", the id of a probe that measures a roof.
inline constexpr std::string_view roof_prefix = "roof/";

struct Measurement {
  CaseResult check;  // There are samples only if it passed.
  std::string dtype;
  std::string shape;
  double flops = 0;  // For one call.
  std::string timer;
  std::string math_mode;
  std::string cache_mode;
  std::vector<Sample> samples;
  std::optional<std::int64_t> bytes;  // The least that one call must move.
  std::optional<OccupancyRecord> occupancy;
  std::string inputs;                       // Of a GEMM. Simpler data draws less power.
  std::vector<AlgorithmRecord> algorithms;  // Each that a round ran, where there was a choice.
  std::map<std::string, double> readings;   // Medians of the samples' telemetry: see metrics.h.
  std::string method;                       // How it was warmed up and sampled.
  std::string operands;  // Of a GEMM: "device" or "host", whichever made and checked them.
  std::optional<std::int64_t>
      checked_calls;  // Of its samples' calls, those whose whole output was checked.
  /// From a Google Benchmark file that has only aggregates. Never stored.
  std::optional<LogSummary> aggregate;

  /// Whether the rest of its id spells its problem.
  bool is_plain_gemm() const;
  bool is_roof() const;
  double bytes_moved() const { return static_cast<double>(bytes.value_or(0)); }
  bool operator==(const Measurement&) const = default;
};

struct SweepCost {
  double total_seconds = 0;
  double check_seconds = 0;

  bool operator==(const SweepCost&) const = default;
};

/// One target on one device.
struct Run {
  std::string label;  // Unique within its result.
  TargetSpec target;
  DeviceStack device_stack;
  std::vector<CaseResult> cases;
  std::vector<Measurement> measurements;
  SweepCost sweep_cost;
  std::vector<std::string> waiver_notices;
  std::vector<std::string> notes;  // From its workers, for the user.
  std::vector<KernelRecord> kernels;
  DeviceSetup setup;
  /// Only in results of earlier releases: the baseline's library, run in place of the one found.
  std::string kept_library;
  /// On a CPU, what a fixed workload took before each round.
  std::vector<double> control_nanoseconds;
  /// On a CPU, what one core took to write over data in another's cache, before each round.
  std::vector<double> handoff_nanoseconds_per_kib;
  bool named = false;  // True if the user named the target, and false if it was added by default.

  bool is_users_own() const { return target.name.starts_with("custom"); }
  /// The target's name; for a user's own GEMM, of which there may be many, the library's too.
  std::string subject() const {
    return is_users_own() && !device_stack.stack.libraries.empty()
               ? target.name + ' ' + device_stack.stack.libraries.front().name
               : target.name;
  }
  /// The --target that loads the same library again.
  TargetSpec exact_target() const {
    return {target.name, kept_library.empty() ? target.pin : kept_library};
  }
  bool operator==(const Run&) const = default;
};

struct UnusableTarget {
  TargetSpec target;
  bool required = false;
  Diagnostic problem;
  bool failed = false;  // It is installed and does not work, which is a finding.

  /// Results of earlier releases do not have `failed`.
  bool is_finding() const {
    return failed || problem.code == diagnostic_code::crashed ||
           problem.code == diagnostic_code::timed_out;
  }

  bool affects_verdict() const { return required || is_finding(); }
  bool operator==(const UnusableTarget&) const = default;
};

/// What was asked for. A stage that did not run leaves its fields empty.
struct Settings {
  std::int64_t seed = 1;
  std::vector<std::string> targets;
  std::string device = "all";
  std::vector<std::string> require;
  DriverSettings drivers;
  std::string tier;
  std::string filter;
  std::vector<std::string> problems;      // The user's own, for conformance.
  std::vector<std::string> replay_flags;  // Further flags that a replay of a case needs.
  std::string sweep;                      // Empty for the GEMM sweep.
  std::string shape_set;
  std::vector<std::string> shapes;
  std::vector<std::string> dtypes;
  std::vector<std::string> layouts;
  std::string cache;
  std::optional<std::int64_t> algorithms;  // If more than the first were tried.
  std::optional<double> precision_percent;
  std::optional<double> budget_seconds;
  std::optional<double> warm_up_seconds;
  std::optional<double> time_limit_seconds;
  std::optional<bool> short_sweeps;  // True if some driver and occupancy rows followed the GEMMs.
  std::optional<std::int64_t> jobs;  // The most devices in use at once, if that was limited.
  bool devices_chosen = false;       // True if --device or --require chose them, or their number.

  bool operator==(const Settings&) const = default;
};

/// Google Benchmark's "context".
struct Context {
  std::string date;
  std::string host_name;
  std::string executable;
  int num_cpus = 0;
  int mhz_per_cpu = 0;
  bool cpu_scaling_enabled = false;

  bool operator==(const Context&) const = default;
};

/// What `gpuvet run` concluded, which for a comparison cannot be worked out from the result alone.
struct Conclusion {
  int exit_code = 0;
  std::string reason;
  double threshold_percent = 0;
  std::vector<std::string> baselines;  // Their paths.
  std::vector<std::string> causes;     // The names of the verdict's causes.

  bool empty() const { return reason.empty(); }
  bool operator==(const Conclusion&) const = default;
};

struct Result {
  Context context;
  std::string version;  // gpuvet's.
  std::string kernel;   // The operating system's.
  bool simulated = false;
  std::string scenario;  // As given to `gpuvet sim`.
  Settings settings;
  std::vector<Run> runs;
  std::vector<UnusableTarget> unusable;
  Conclusion conclusion;
  std::string incomplete;       // Why the command did not finish; empty if it did.
  std::vector<ApiReport> apis;  // Only from `gpuvet doctor`.
  bool is_foreign = false;      // Read from another program's Google Benchmark file.

  bool operator==(const Result&) const = default;
};

struct RunOfResult {
  const Result* result = nullptr;
  const Run* run = nullptr;
};

/// A result of this machine, now, with no runs yet.
Result new_result(Settings settings);

/// Such as "NVIDIA H100 (GPU, MIG 1g.10gb)". Runs with the same words can be as fast as each other.
std::string describe_hardware(const Result& result, const Run& run);

/// The conformance cases, then the measurements' checks.
std::vector<CaseResult> all_checks(const Run& run);

/// Each worker reports a kernel anew. The first origin stands, since the later ones find it cached.
void add_kernel(std::vector<KernelRecord>& kernels, const KernelRecord& kernel);

std::size_t count(const std::vector<CaseResult>& cases, Outcome outcome);

}  // namespace gpuvet
