#include "runner/supervisor/probes.h"

namespace gpuvet {
namespace {

constexpr const char* probe_program = "gpuvet-probe";

}  // namespace

message::Catalog read_catalog() {
  message::Catalog entries;
  const WorkerExit end =
      supervise({probe_program, {.target = placeholder_target(), .send_catalog = true}},
                [&](const Message& message) {
                  if (const auto* catalog = std::get_if<message::Catalog>(&message)) {
                    entries = *catalog;
                  }
                });
  if (end.diagnostic) {
    throw Error(ExitCode::unavailable, explain(probe_program, *end.diagnostic));
  }
  return entries;
}

FamilyMembers read_members(const std::string& python, const TargetSpec& family) {
  std::vector<FamilyMember> members;
  WorkerTask task{.target = family, .send_catalog = true};
  task.config.drivers.python = python;
  const WorkerExit end = supervise({probe_program, task}, [&](const Message& message) {
    if (const auto* catalog = std::get_if<message::Catalog>(&message)) {
      members = catalog->members;
    }
  });
  return {members, end.diagnostic};
}

std::optional<Diagnostic> probe_pin(const RunConfig& config, Platform platform,
                                    const TargetSpec& user) {
  WorkerTask task{.config = {.timeout_seconds = config.timeout_seconds},
                  .target = placeholder_target()};
  task.config.drivers.pins[platform] = config.drivers.pin(platform);
  if (traits_of(platform).has_driver_manifests) {
    task.target = user;
    task.api = name_of(platform);
  }
  const std::optional<Diagnostic> diagnostic =
      supervise({probe_program, task}, [](const Message&) {}).diagnostic;
  // A target may have a loader that this search does not find. It then proves the pin itself.
  const bool lacks_loader =
      !task.api.empty() && diagnostic && diagnostic->code == diagnostic_code::not_found;
  return lacks_loader ? std::nullopt : diagnostic;
}

TargetProbe probe_target(const WorkerTask& task) {
  TargetProbe found;
  const WorkerExit end = supervise({probe_program, task}, [&](const Message& message) {
    if (const auto* loaded = std::get_if<message::Loaded>(&message)) {
      found.visible = loaded->device_stacks;
    } else if (const auto* kernel = std::get_if<KernelRecord>(&message)) {
      add_kernel(found.kernels, *kernel);
    } else if (const auto* setup = std::get_if<DeviceSetup>(&message)) {
      found.setup = *setup;
    } else if (const auto* card = std::get_if<CardState>(&message)) {
      found.card = *card;
    }
  });
  found.diagnostic = end.diagnostic;
  return found;
}

ApiReport probe_api(const ApiEntry& api, WorkerTask task) {
  task.api = api.name;
  ApiReport report;
  const WorkerExit end = supervise({probe_program, task}, [&](const Message& message) {
    if (const auto* latest = std::get_if<ApiReport>(&message)) {
      report = *latest;
    }
  });
  report.api = api.name;
  report.library.name = api.library_name;
  report.required = (api.is_driver || traits_of(api.platform).has_driver_manifests) &&
                    !task.config.drivers.pin(api.platform).empty();
  report.diagnostic = end.diagnostic;
  return report;
}

}  // namespace gpuvet
