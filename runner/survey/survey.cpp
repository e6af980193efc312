#include "runner/survey/survey.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/lists.h"
#include "runner/supervisor/stop.h"
#include "runner/survey/api_survey.h"
#include "runner/survey/family.h"

namespace gpuvet {
namespace {

constexpr std::size_t max_concurrent_probes = 16;

/// Probes each device in its own process, so that one failing GPU does not affect the others. The
/// probes run in parallel, so that a library that hangs on all of them costs only one deadline.
std::vector<TargetProbe> probe_each(WorkerTask task,
                                    const std::vector<DeviceStack>& device_stacks) {
  const std::size_t at_once = task.config.jobs.value_or(max_concurrent_probes);
  std::vector<std::future<TargetProbe>> probes;
  for (const DeviceStack& device_stack : device_stacks) {
    if (probes.size() >= at_once) {
      probes[probes.size() - at_once].wait();
    }
    task.config.device = std::to_string(device_stack.device.index);
    probes.push_back(std::async(std::launch::async, probe_target, task));
  }
  std::vector<TargetProbe> outcomes;
  std::ranges::transform(probes, std::back_inserter(outcomes), &std::future<TargetProbe>::get);
  return outcomes;
}

class Survey {
 public:
  explicit Survey(const RunConfig& config)
      : config_(config),
        catalog_(read_catalog()),
        candidates_(choose_candidates(config, catalog_.targets,
                                      std::bind_front(read_members, config.drivers.python))),
        result_(new_result(config)) {
    probe_config_.require.clear();  // Requirements are checked here, across all the probes.
  }

  Result run(Progress& progress) {
    ApiSurvey libraries(catalog_.apis);
    const std::vector<Platform> pinned = check_pins();
    if (is_doctor()) {
      start_api_survey(libraries, pinned);
    }
    // Targets are probed one at a time, because a GPU in exclusive mode admits only one process.
    std::vector<CandidateOutcome> outcomes;
    try {
      for (const Candidate& candidate : candidates_) {
        progress.update(fmt::format("looking for {}", to_string(candidate.target)));
        outcomes.push_back(probe(candidate));
      }
      settle_members(outcomes, config_.device_selector());
    } catch (const Stopped& stop) {
      result_.incomplete = stop.what();
    }
    std::ranges::for_each(outcomes, [this](const CandidateOutcome& outcome) { record(outcome); });
    if (!result_.incomplete.empty()) {
      return result_;
    }
    progress.update("looking at each library");
    result_.apis = libraries.finish();
    result_.simulated =
        result_.simulated || std::ranges::any_of(result_.apis, &ApiReport::simulated);
    return result_;
  }

 private:
  bool is_doctor() const { return config_.command == Cmd::doctor; }

  /// Returns the platforms whose pinned drivers load. If one does not, nothing is tested in its
  /// place.
  std::vector<Platform> check_pins() {
    std::vector<Platform> working;
    for (const Platform platform : config_.drivers.pinned_platforms()) {
      const auto user = std::ranges::find(candidates_, platform, &Candidate::platform);
      if (const std::optional<Diagnostic> diagnostic = probe_pin(
              config_, platform, user == candidates_.end() ? placeholder_target() : user->target)) {
        probe_config_.drivers.pins[platform].clear();
        result_.unusable.push_back(
            {{std::string(name_of(platform)), config_.drivers.pin(platform)}, true, *diagnostic});
        std::erase_if(candidates_, [&](const Candidate& candidate) {
          return !is_doctor() || candidate.platform == platform;
        });
      } else {
        working.push_back(platform);
      }
    }
    return working;
  }

  void start_api_survey(ApiSurvey& libraries, const std::vector<Platform>& pinned) const {
    std::vector<Platform> searched;  // Targets with no pin all find the same libraries.
    for (const Candidate& candidate : candidates_) {
      TargetSpec target = candidate.target;
      // An install of ggml may have a Vulkan loader, but its path does not pin a vendor's BLAS.
      if (candidate.runs_in_python ||
          (candidate.runs_layers && !traits_of(candidate.platform).has_driver_manifests)) {
        target = placeholder_target();
      }
      if (target.pin.empty()) {
        if (std::ranges::count(searched, candidate.platform) > 0) {
          continue;
        }
        searched.push_back(candidate.platform);
      }
      libraries.start(candidate.platform, {probe_config_, target});
    }
    std::vector<Platform> others = pinned;
    if (config_.targets.empty() && config_.drivers.pin(Platform::vulkan).empty()) {
      others.push_back(Platform::vulkan);  // It has no target unless ggml is installed.
    }
    for (const Platform platform : others) {
      if (std::ranges::count(candidates_, platform, &Candidate::platform) == 0) {
        libraries.start(platform, {probe_config_, placeholder_target()});
      }
    }
  }

  void weigh(UnusableTarget& unusable, const TargetExpectation& demand) {
    Severity severity = severity_of(unusable.diagnostic, demand);
    // A broken driver fails every target of its platform. The BLAS, probed first, has reported it.
    if (severity == Severity::failed && std::ranges::count(unavailable_, demand.platform) > 0) {
      severity = Severity::unavailable;
    }
    if (severity == Severity::unavailable) {
      append_new(unavailable_, demand.platform);
    }
    unusable.required = severity == Severity::unavailable;
    unusable.failed = severity == Severity::failed || unusable.is_finding();
  }

  /// Reports GPUs that the driver does not list, once for each platform.
  void add_unlisted(const TargetSpec& target, Platform platform, const Diagnostic& diagnostic) {
    if (std::ranges::count(with_unlisted_gpus_, platform) == 0) {
      with_unlisted_gpus_.push_back(platform);
      result_.unusable.push_back({.target = target,
                                  .diagnostic = diagnostic,
                                  .failed = severity_of(diagnostic, {}) == Severity::failed});
    }
  }

  void record(const CandidateOutcome& outcome) {
    const Candidate& candidate = outcome.candidate;
    if (outcome.unlisted_gpus && !candidate.is_informational) {
      add_unlisted(candidate.target, candidate.platform, *outcome.unlisted_gpus);
    }
    for (const ProbeFailure& failure : outcome.failures) {
      UnusableTarget unusable{
          .target = candidate.target,
          .diagnostic = failure.diagnostic,
          .informational = candidate.is_informational || failure.is_informational,
          .ggml_role = candidate.ggml_role,
          .leaves_only_cpu = outcome.leaves_only_cpu};
      if (!unusable.informational) {
        weigh(unusable, failure.demand);
      }
      result_.unusable.push_back(std::move(unusable));
    }
    append_all(result_.runs, outcome.runs);
  }

  CandidateOutcome probe(const Candidate& candidate) {
    const Platform platform = candidate.platform;
    TargetExpectation demand{.platform = platform,
                             .role = candidate.role,
                             .named = candidate.named,
                             .platform_required = candidate.required,
                             .must_compile = config_.drivers.compiling == Compiling::always};
    if (candidate.refusal) {
      return {.candidate = candidate, .failures = {{*candidate.refusal, demand}}};
    }
    // OpenCL gets no first GEMM, which would take many seconds to compile.
    const WorkerTask task{.config = probe_config_,
                          .target = candidate.target,
                          .run_first_gemm = is_doctor() && traits_of(platform).has_vendor_driver(),
                          .read_setup = !is_in(config_.command, Cmd::doctor | Cmd::conform)};
    TargetProbe whole = probe_target(task);
    CandidateOutcome found{candidate, whole.visible};
    const std::size_t needed = required_devices(config_.requirements(), platform);
    found.required_devices = needed;
    const DeviceChoice choice = choose_devices(whole.visible, config_.device_selector(), needed);
    demand.found_device = !choice.diagnostic;
    if (whole.diagnostic && is_missing_gpu(*whole.diagnostic)) {
      found.unlisted_gpus = std::exchange(whole.diagnostic, std::nullopt);
    }
    if (choice.diagnostic) {
      found.failures.push_back({whole.diagnostic.value_or(*choice.diagnostic), demand});
    }
    // Whoever names a family means each GPU backend in full. The CPU's backends share their work.
    const bool from_family = candidate.role == TargetRole::family_member;
    const bool named = candidate.named || (from_family && !candidate.is_informational &&
                                           candidate.ggml_role == GgmlRole::gpu);
    const auto outcomes = choice.device_stacks.size() > 1 ? probe_each(task, choice.device_stacks)
                                                          : std::vector{whole};
    for (std::size_t i = 0; i < choice.device_stacks.size(); ++i) {
      const DeviceStack& device_stack = choice.device_stacks[i];
      if (const std::optional<Diagnostic>& diagnostic = outcomes[i].diagnostic) {
        demand.optional_device =
            is_optional_device(device_stack.device, whole.visible, config_.device_selector(),
                               std::max<std::size_t>(needed, candidate.required ? 1 : 0));
        found.failures.push_back({*diagnostic, demand, device_stack.device.integrated});
      } else {
        found.runs.push_back({.label = label_for(candidate.target, candidates_,
                                                 whole.visible.size(), device_stack.device.index),
                              .target = candidate.target,
                              .device_stack = device_stack,
                              .kernels = outcomes[i].kernels,
                              .setup = outcomes[i].setup,
                              .named = named,
                              .card = outcomes[i].card,
                              .ggml_role = candidate.ggml_role,
                              .from_family = from_family});
      }
      result_.simulated = result_.simulated || device_stack.stack.simulated;
    }
    return found;
  }

  const RunConfig& config_;
  RunConfig probe_config_ = config_;  // Without the pins that have failed.
  message::Catalog catalog_;
  std::vector<Candidate> candidates_;
  Result result_;
  std::vector<Platform> unavailable_;
  std::vector<Platform> with_unlisted_gpus_;
};

}  // namespace

Result survey(const RunConfig& config, Progress& progress) {
  return Survey(config).run(progress);
}

}  // namespace gpuvet
