#include "runner/survey.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "model/device/severity.h"
#include "runner/api_survey.h"
#include "runner/supervisor/stop.h"

namespace gpuvet {
namespace {

constexpr std::size_t most_devices_at_once = 16;

struct Candidate {
  TargetSpec target;
  Platform platform;
  bool required;
  bool named = false;
  TargetRole role = TargetRole::blas;
};

std::vector<Candidate> named_candidates(const TargetRequest& request,
                                        const std::vector<CatalogEntry>& catalog) {
  std::vector<std::string> names;
  std::ranges::transform(catalog, std::back_inserter(names), &CatalogEntry::name);
  std::vector<Candidate> candidates;
  for (const std::string& text : request.targets) {
    const TargetSpec target = parse_target(text, names);
    if (std::ranges::count(candidates, target, &Candidate::target) == 0) {
      const CatalogEntry& entry = *std::ranges::find(catalog, target.name, &CatalogEntry::name);
      if (request.sweep == SweepKind::occupancy && !entry.own_kernels) {
        throw needs_own_kernels(target.name);
      }
      candidates.push_back({target, entry.platform, true, true});
    }
  }
  return candidates;
}

bool suits(const CatalogEntry& entry, SweepKind sweep) {
  return sweep == SweepKind::occupancy
             ? entry.own_kernels
             : sweep == SweepKind::gemm || entry.platform != Platform::cpu;
}

std::vector<Candidate> choose_candidates(const TargetRequest& request, Purpose purpose,
                                         const std::vector<CatalogEntry>& catalog) {
  const std::vector<Candidate> named = named_candidates(request, catalog);
  const auto has_gpu = [&](const CatalogEntry& entry) {
    return entry.gpu_present || !request.drivers.pin(entry.platform).empty();
  };
  const bool any_gpu = std::ranges::any_of(catalog, has_gpu);

  std::vector<Candidate> candidates = named;
  for (const CatalogEntry& entry : catalog) {
    if (entry.only_when_named || !suits(entry, request.sweep) ||
        std::ranges::count(named, entry.platform, &Candidate::platform) > 0) {
      continue;
    }
    const bool required = required_devices(request.requirements, entry.platform) > 0 ||
                          (named.empty() && has_gpu(entry));
    if (required || (named.empty() && (purpose == Purpose::report || !any_gpu))) {
      // The occupancy sweep has no BLAS for our kernels to stand beside.
      const TargetRole role = request.sweep == SweepKind::occupancy && required
                                  ? TargetRole::blas
                                  : role_of(entry.is_lt, entry.own_kernels);
      candidates.push_back({{entry.name}, entry.platform, required, false, role});
    }
  }
  return candidates;
}

/// The target's name, with only as much more as tells it from the others.
std::string label_for(const TargetSpec& target, const std::vector<Candidate>& candidates,
                      std::size_t visible_devices, int index) {
  const auto namesakes =
      std::ranges::count(candidates, target.name, [](const Candidate& c) { return c.target.name; });
  const std::string name = namesakes > 1 ? to_string(target) : target.name;
  return visible_devices > 1 ? fmt::format("{}:{}", name, index) : name;
}

/// A process for each, so that a card that fails leaves the others their verdicts; side by side,
/// so that a library that hangs on them all costs one deadline.
std::vector<TargetProbe> probe_each(const Prober& prober, const TargetSpec& target,
                                    const std::vector<DeviceStack>& device_stacks,
                                    ProbeExtras extras, std::size_t at_once) {
  std::vector<std::future<TargetProbe>> probes;
  for (const DeviceStack& device_stack : device_stacks) {
    if (probes.size() >= at_once) {
      probes[probes.size() - at_once].wait();
    }
    probes.push_back(std::async(std::launch::async, &Prober::probe_target, &prober, target,
                                std::to_string(device_stack.device.index), extras));
  }
  std::vector<TargetProbe> outcomes;
  std::ranges::transform(probes, std::back_inserter(outcomes), &std::future<TargetProbe>::get);
  return outcomes;
}

class Survey {
 public:
  Survey(const TargetRequest& request, Purpose purpose, Timeout timeout)
      : request_(request),
        purpose_(purpose),
        catalog_(read_catalog()),
        candidates_(choose_candidates(request, purpose, catalog_.targets)),
        prober_(request.drivers, request.call_log, timeout),
        result_(new_result({.targets = request.targets,
                            .device = request.device.text(),
                            .drivers = request.drivers,
                            .sweep = std::string(
                                request.sweep == SweepKind::gemm ? "" : name_of(request.sweep))})) {
    result_.settings.jobs = request.jobs;
    result_.settings.devices_chosen = request.device.text() != "all";
    for (const auto& [platform, devices, has_count] : request.requirements) {
      result_.settings.devices_chosen = result_.settings.devices_chosen || has_count;
      result_.settings.require.push_back(fmt::format("{}:{}", name_of(platform), devices));
    }
  }

  Result run(Progress& progress) {
    ApiSurvey libraries(prober_, catalog_.apis);
    const std::vector<Platform> pinned = check_pins();
    if (purpose_ == Purpose::report) {
      start_on_libraries(libraries, pinned);
    }
    // One after another, since two targets may share a GPU that admits one process.
    for (const Candidate& candidate : candidates_) {
      progress.update(fmt::format("looking for {}", to_string(candidate.target)));
      try {
        probe(candidate);
      } catch (const Stopped& stop) {
        result_.incomplete = stop.what();
        return result_;
      }
    }
    progress.update("looking at each library");
    result_.apis = libraries.finish();
    result_.simulated =
        result_.simulated || std::ranges::any_of(result_.apis, &ApiReport::simulated);
    return result_;
  }

 private:
  /// Gives the platforms whose pins hold. Nothing is tested in place of what was pinned.
  std::vector<Platform> check_pins() {
    std::vector<Platform> holding;
    for (const Platform platform : request_.drivers.pinned_platforms()) {
      if (const std::optional<Diagnostic> problem = prober_.check_pin(platform)) {
        result_.unusable.push_back(
            {{std::string(name_of(platform)), request_.drivers.pin(platform)}, true, *problem});
        std::erase_if(candidates_, [&](const Candidate& candidate) {
          return purpose_ == Purpose::test || candidate.platform == platform;
        });
      } else {
        holding.push_back(platform);
      }
    }
    return holding;
  }

  void start_on_libraries(ApiSurvey& libraries, const std::vector<Platform>& pinned) const {
    std::vector<Platform> searched;  // Targets with no pin all find the same libraries.
    for (const Candidate& candidate : candidates_) {
      if (candidate.target.pin.empty()) {
        if (std::ranges::count(searched, candidate.platform) > 0) {
          continue;
        }
        searched.push_back(candidate.platform);
      }
      libraries.start(candidate.platform, candidate.target);
    }
    for (const Platform platform : pinned) {
      if (std::ranges::count(candidates_, platform, &Candidate::platform) == 0) {
        libraries.start(platform, {"eigen"});
      }
    }
  }

  void add_unusable(const TargetSpec& target, const Diagnostic& problem,
                    const TargetDemand& demand) {
    Severity severity = severity_of(problem, demand);
    // A broken driver shows in each target that rests on it, and the BLAS has been probed first.
    if (severity == Severity::failed && std::ranges::count(unavailable_, demand.platform) > 0) {
      severity = Severity::unavailable;
    }
    if (severity == Severity::unavailable) {
      append_new(unavailable_, demand.platform);
    }
    const bool died =
        problem.code == diagnostic_code::crashed || problem.code == diagnostic_code::timed_out;
    result_.unusable.push_back(
        {target, severity == Severity::unavailable, problem, severity == Severity::failed || died});
  }

  /// Each target of a platform misses the same GPUs, and one finding is enough.
  void add_unlisted(const TargetSpec& target, Platform platform, const Diagnostic& problem) {
    if (std::ranges::count(with_unlisted_gpus_, platform) == 0) {
      with_unlisted_gpus_.push_back(platform);
      result_.unusable.push_back({.target = target, .problem = problem, .failed = true});
    }
  }

  void probe(const Candidate& candidate) {
    const auto& [target, platform, required, named, role] = candidate;
    // On OpenCL a first GEMM means many seconds of compiling.
    const ProbeExtras extras{
        .trial_gemm = purpose_ == Purpose::report && traits_of(platform).has_vendor_driver(),
        .read_setup = request_.will_time};
    TargetProbe whole = prober_.probe_target(target, request_.device.text(), extras);
    const std::size_t needed = required_devices(request_.requirements, platform);
    const DeviceChoice choice = choose_devices(whole.visible, request_.device, needed);
    TargetDemand demand{.platform = platform,
                        .role = role,
                        .named = named,
                        .platform_required = required,
                        .found_device = !choice.problem,
                        .must_compile = request_.drivers.compiling == Compiling::always};
    if (whole.problem && whole.problem->code == diagnostic_code::device_not_listed) {
      add_unlisted(target, platform, *whole.problem);
      whole.problem.reset();
    }
    if (choice.problem) {
      add_unusable(target, whole.problem.value_or(*choice.problem), demand);
    }
    const auto outcomes = choice.device_stacks.size() > 1
                              ? probe_each(prober_, target, choice.device_stacks, extras,
                                           request_.jobs.value_or(most_devices_at_once))
                              : std::vector{whole};
    for (std::size_t i = 0; i < choice.device_stacks.size(); ++i) {
      const DeviceStack& device_stack = choice.device_stacks[i];
      if (const std::optional<Diagnostic>& problem = outcomes[i].problem) {
        demand.optional_device =
            is_optional_device(device_stack.device, whole.visible, request_.device,
                               std::max<std::size_t>(needed, required ? 1 : 0));
        add_unusable(target, *problem, demand);
      } else {
        result_.runs.push_back({.label = label_for(target, candidates_, whole.visible.size(),
                                                   device_stack.device.index),
                                .target = target,
                                .device_stack = device_stack,
                                .kernels = outcomes[i].kernels,
                                .setup = outcomes[i].setup,
                                .named = named});
      }
      result_.simulated = result_.simulated || device_stack.stack.simulated;
    }
  }

  const TargetRequest& request_;
  Purpose purpose_;
  message::Catalog catalog_;
  std::vector<Candidate> candidates_;
  Prober prober_;
  Result result_;
  std::vector<Platform> unavailable_;
  std::vector<Platform> with_unlisted_gpus_;
};

}  // namespace

Result survey(const TargetRequest& request, Purpose purpose, Timeout timeout, Progress& progress) {
  return Survey(request, purpose, timeout).run(progress);
}

}  // namespace gpuvet
