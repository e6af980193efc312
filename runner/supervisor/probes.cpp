#include "runner/supervisor/probes.h"

#include <fmt/format.h>

#include "core/lists.h"

namespace gpuvet {
namespace {

constexpr const char* probe_program = "gpuvet-probe";

}  // namespace

message::Catalog read_catalog() {
  message::Catalog entries;
  const WorkerEnd end = supervise({probe_program, {"--catalog"}}, [&](const Message& message) {
    if (const auto* catalog = std::get_if<message::Catalog>(&message)) {
      entries = *catalog;
    }
  });
  if (end.problem) {
    throw Error(ExitCode::unavailable, explain(probe_program, *end.problem));
  }
  return entries;
}

std::optional<Diagnostic> Prober::check_pin(Platform platform) {
  const std::string flag = fmt::format("{}={}", pin_flag(platform), drivers_.pin(platform));
  const WorkerEnd end =
      supervise({probe_program, {"--target=eigen", flag}, timeout_}, [](const Message&) {});
  if (end.problem) {
    (platform == Platform::cuda ? drivers_.cuda_lib : drivers_.rocm_lib).clear();
  }
  return end.problem;
}

TargetProbe Prober::probe_target(const TargetSpec& target, const std::string& device,
                                 ProbeExtras extras) const {
  std::vector<std::string> arguments{"--target=" + to_string(target), "--device=" + device};
  if (extras.trial_gemm) {
    arguments.emplace_back("--trial-gemm");
  }
  if (extras.read_setup) {
    arguments.emplace_back("--read-setup");
  }
  TargetProbe found;
  found.problem = run(arguments, [&](const Message& message) {
    if (const auto* loaded = std::get_if<message::Loaded>(&message)) {
      found.visible = loaded->device_stacks;
    } else if (const auto* kernel = std::get_if<KernelRecord>(&message)) {
      add_kernel(found.kernels, *kernel);
    } else if (const auto* setup = std::get_if<DeviceSetup>(&message)) {
      found.setup = *setup;
    }
  });
  return found;
}

ApiReport Prober::probe_api(const ApiEntry& api, const TargetSpec& target) const {
  ApiReport report;
  const std::optional<Diagnostic> problem =
      run({"--target=" + to_string(target), "--api=" + api.name}, [&](const Message& message) {
        if (const auto* latest = std::get_if<ApiReport>(&message)) {
          report = *latest;
        }
      });
  report.api = api.name;
  report.library.name = api.library_name;
  report.required = api.is_driver && !drivers_.pin(api.platform).empty();
  report.problem = problem;
  return report;
}

std::optional<Diagnostic> Prober::run(std::vector<std::string> arguments,
                                      const Listener& listen) const {
  append_all(arguments, drivers_.to_arguments());
  if (!call_log_.empty()) {
    arguments.push_back("--call-log=" + call_log_);
  }
  return supervise({probe_program, arguments, timeout_}, listen).problem;
}

}  // namespace gpuvet
