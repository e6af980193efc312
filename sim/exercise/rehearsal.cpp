#include "sim/exercise/rehearsal.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "sim/launcher/catalog.h"

namespace gpuvet::sim {
namespace {

constexpr std::size_t names_to_show = 5;

std::string first_few(Words names) {
  if (names.size() > names_to_show) {
    const std::size_t more = names.size() - names_to_show;
    names.resize(names_to_show);
    names.push_back(fmt::format("and {} more", more));
  }
  return join(names, ", ");
}

auto reach(const Rehearsal& rehearsal) {
  const Observation& seen = rehearsal.seen;
  return std::tuple(!seen.has_real_runtime(), seen.calls().size(), seen.succeeded(),
                    seen.linker.libraries.size());
}

std::string likely_reason(const LinkerLog& log) {
  if (!log.real_files.empty()) {
    return fmt::format(
        "It loaded the real {}. A full path or an RPATH wins over LD_LIBRARY_PATH: "
        "link with --enable-new-dtags, or point it at $GPUVET_SIM_ROOT/usr/lib.",
        first_few(log.real_files));
  }
  if (!log.sought_files.empty()) {
    return fmt::format(
        "It looked for {}, which none of these stacks has, or it dropped "
        "LD_LIBRARY_PATH first.",
        first_few(log.sought_files));
  }
  if (log.is_empty) {
    return "It is linked statically or with another C library than glibc, or is set-uid, so it "
           "cannot be given other libraries.";
  }
  return "It asked for no GPU library by name. It may need arguments to use a GPU, or look first "
         "for nvidia-smi, a device node or a file in fixed folders; the simulated libraries are in "
         "$GPUVET_SIM_ROOT/usr/lib.";
}

std::string last_output(const Observation& seen) {
  const Words lines = split(trim(seen.output), '\n');
  return lines.back().empty() ? "" : " Its last line was: " + std::string(trim(lines.back()));
}

}  // namespace

Words healthy_scenarios(std::optional<Vendor> vendor) {
  Words names;
  if (vendor != Vendor::amd) {
    append_all(names, {"healthy-nvidia", "healthy-nvidia-cuda12", "healthy-nvidia-cuda11"});
  }
  if (vendor != Vendor::nvidia) {
    append_all(names, {"healthy-amd", "healthy-amd-rocm6", "healthy-amd-rocm5"});
  }
  return names;
}

std::vector<Rehearsal> rehearse(const Words& scenarios, TrialSettings settings) {
  std::vector<Trial> trials;
  std::vector<Rehearsal> rehearsals;
  for (const std::string& name : scenarios) {
    trials.push_back({"healthy", "on the healthy stack", {name}});
    rehearsals.push_back({trials.back(), open_scenario(name).scenario});
    if (rehearsals.back().scenario.vendor == Vendor::cpu) {
      throw UsageError(name + " has no GPU libraries to exercise");
    }
  }
  settings.logs_linker = true;
  std::vector<Observation> observations = run_trials(trials, settings);
  for (std::size_t i = 0; i < rehearsals.size(); ++i) {
    rehearsals[i].seen = std::move(observations[i]);
  }
  return rehearsals;
}

std::vector<Rehearsal> best_of_each_vendor(const std::vector<Rehearsal>& rehearsals) {
  std::vector<Rehearsal> chosen;
  for (const Vendor vendor : {Vendor::nvidia, Vendor::amd}) {
    const Rehearsal* best = nullptr;
    for (const Rehearsal& one : rehearsals) {
      if (one.scenario.vendor == vendor && one.touches_libraries() &&
          (best == nullptr || reach(one) > reach(*best))) {
        best = &one;
      }
    }
    if (best != nullptr) {
      chosen.push_back(*best);
    }
  }
  return chosen;
}

std::string explain_untouched(const std::vector<Rehearsal>& rehearsals) {
  LinkerLog all;
  Words scenarios;
  for (const Rehearsal& rehearsal : rehearsals) {
    const LinkerLog& log = rehearsal.seen.linker;
    scenarios.push_back(rehearsal.trial.sim_words.front());
    all.is_empty = all.is_empty && log.is_empty;
    std::ranges::for_each(log.real_files,
                          [&](const auto& file) { append_new(all.real_files, file); });
    std::ranges::for_each(log.sought_files,
                          [&](const auto& file) { append_new(all.sought_files, file); });
  }
  const Observation& first = rehearsals.front().seen;
  return fmt::format(
      "The program touched no simulated library, and {1}.{3}\n{2}\nIt was tried on {0}.",
      join(scenarios, ", "), first.status ? first.status->describe() : "was killed at the deadline",
      likely_reason(all), last_output(first));
}

std::string explain_failure(const Rehearsal& rehearsal) {
  const Observation& seen = rehearsal.seen;
  const Words unsimulated = seen.unsimulated_calls();
  std::string reason;
  if (seen.has_real_runtime()) {
    reason =
        " It has a real CUDA runtime, which needs the driver's private functions: link with "
        "-cudart shared, and without an RPATH.";
  } else if (!unsimulated.empty()) {
    reason = fmt::format(" It called what is not simulated: {}.", first_few(unsimulated));
  }
  return fmt::format("The program {} on {}, so its later calls were not exercised.{}{}",
                     seen.succeeded() ? "was refused a GPU" : seen.status.value().describe(),
                     rehearsal.trial.sim_words.front(), reason, last_output(seen));
}

std::string explain_unreached(const Rehearsal& rehearsal, const Words& calls) {
  return fmt::format(
      "On {}, later runs never called {}, so those failures were not exercised. The program may "
      "remember what it found: turn its cache off.",
      rehearsal.trial.sim_words.front(), first_few(calls));
}

}  // namespace gpuvet::sim
