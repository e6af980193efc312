#pragma once

// The messages from a worker to its supervisor, each one line of JSON. Both programs come from the
// same release, so this format may change freely.

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

struct CatalogEntry {
  std::string name;
  Platform platform = Platform::cpu;
  bool only_when_named = false;
  bool own_kernels = false;
  bool is_lt = false;
  bool gpu_present = false;  // The kernel sees this vendor's GPU, whether or not it works.
  bool runs_layers = false;
  bool is_family = false;
  std::optional<GgmlRole> ggml_role;
  bool runs_in_python = false;
};

struct ApiEntry {
  std::string name;
  std::string library_name;
  Platform platform = Platform::cuda;
  bool is_driver = false;
};

namespace message {

struct Catalog {
  std::vector<CatalogEntry> targets;
  std::vector<ApiEntry> apis;
  std::vector<FamilyMember> members;  // Target::find_members, if the task's target is a family.
};

/// A worker's first message. The supervisor answers with an encoded WorkerTask.
struct WantsTask {};

/// Something that may crash or hang is about to start.
struct Step {
  std::string what;
  double deadline_seconds = 0;
  bool is_case = false;  // True if `what` is an id from the plan.
};

/// The diagnostic to report if the worker dies before its next CrashHint.
struct CrashHint {
  std::optional<Diagnostic> diagnostic;
  bool only_if_aborted = false;
};

struct Loaded {
  std::vector<DeviceStack> device_stacks;
};

struct Unusable {
  Diagnostic diagnostic;
};

/// Reports a bad flag value that only the worker can check, such as a case's id.
struct BadUsage {
  std::string message;
};

/// The ids of the cases that will run, in order.
struct Plan {
  std::vector<std::string> ids;
};

/// Describes a measurement before its first call, so that it has a record even if the worker dies.
struct Measuring {
  Measurement measurement;
};

struct Measured {
  Measurement measurement;
};

/// What to record about the running case if the worker dies before the next InFlight or result.
struct InFlight {
  std::string replay;  // The id of a case that runs just the call in flight.
  std::string gemm_type;
  std::string requested;
  std::optional<std::int64_t> next_problem;  // Where a new worker can resume the case.
};

/// A worker that serves `gpuvet ab` waits for a request. That is a line with the id of a
/// benchmark to sample once, or an empty line to finish.
struct Ready {};

/// Asks to be the only worker that uses the bus or times the host, until it has sent its next
/// Measured. The answer is an empty line.
struct WantsTurn {};

/// Something that the user should know about the run.
struct Note {
  std::string text;
};

/// Adds a health check's result, or replaces the one with the same id. Unlike a CaseResult, it does
/// not end the running case.
struct HealthCheck {
  CaseResult result;
};

/// The last case left the device's context dead, so the rest need a fresh process.
struct Restart {};

/// The worker has finished, and has released the device.
struct Finished {
  std::optional<Diagnostic> failed_release;
};

}  // namespace message

using Message = std::variant<message::Catalog, message::Step, message::CrashHint, ApiReport,
                             message::Loaded, message::Unusable, message::BadUsage, message::Plan,
                             CaseResult, message::Measuring, message::Measured, SweepCost,
                             KernelRecord, DeviceSetup, message::Ready, message::WantsTurn,
                             message::Note, message::InFlight, message::Restart, message::Finished,
                             message::WantsTask, message::HealthCheck, CardState, PcieLink,
                             LoadRecord, LoadSample, CopyBandwidth, MemoryCoverage, PeerCopy>;

/// Returns one line, without its newline.
std::string encode(const Message& message);

/// Throws UsageError.
Message decode(std::string_view line);

}  // namespace gpuvet
