#include <algorithm>

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/conditions.h"
#include "results/compare/rounds.h"
#include "results/format/result_file.h"
#include "results/sequences.h"
#include "results/terminal/summary.h"
#include "runner/gate.h"

namespace gpuvet::cli {
namespace {

/// Empty if nothing interfered with any of the run's timings.
std::string warn_of_interference(const Run& run) {
  const auto is_doubted = [](const Measurement& timing) {
    return !describe_interference(timing).empty();
  };
  const auto doubted = std::ranges::find_if(run.measurements, is_doubted);
  return doubted == run.measurements.end()
             ? ""
             : fmt::format("{} may be inconclusive against it, since {}",
                           count_of(std::ranges::count_if(run.measurements, is_doubted), "timing"),
                           describe_interference(*doubted));
}

/// The file of each library, and the conditions of the timings: what a later run should match.
std::string describe_provenance(const Run& run, std::string_view indent) {
  const auto libraries = transformed(run.stack().libraries, [](const LibraryInfo& library) {
    return fmt::format("{}: {}", library.name, library.path.empty() ? "built in" : library.path);
  });
  return format_each(std::string(indent) + "{}\n", concat(libraries, describe_conditions(run)));
}

}  // namespace

ExitCode save_baseline(const RunConfig& config) {
  const Result result = read_result(config.arguments.front());
  refuse_health_only(result, config.arguments.front(), "save");
  if (const std::string objection = reason_not_to_save(result);
      !objection.empty() && !config.force) {
    throw UsageError(fmt::format("{} was not saved, since {}\nTo save it anyway, add --force.",
                                 config.arguments.front(), objection));
  }
  const std::vector<Baseline> saved = store_of(config, result.simulated).save(result);
  std::string text;
  Json runs = Json::array();
  for (const Run& run : result.runs) {
    const auto baseline =
        std::ranges::find(saved, run.label, [](const Baseline& b) { return b.run().label; });
    const bool is_saved = baseline != saved.end();
    const std::string warning = warn_of_interference(run);
    text += fmt::format("{} ({}): {}\n", run.label, describe_counts(library_checks(run)),
                        is_saved ? "saved as " + baseline->path.string() : "not saved");
    text += warning.empty() ? "" : fmt::format("  warning: {}\n", warning);
    text += config.verbose ? describe_provenance(run, "  ") : "";
    runs.push_back({{"target", run.label},
                    {"path", is_saved ? Json(baseline->path.string()) : Json()},
                    {"warning", warning}});
  }
  return conclude(config, {.text = text, .json = [&] {
                             return Json{{"simulated", result.simulated}, {"runs", runs}};
                           }});
}

ExitCode list_baselines(const RunConfig& config) {
  std::vector<Baseline> all;
  std::vector<Baseline> current;
  for (const bool simulated : {false, true}) {
    const std::vector<Baseline> own = store_of(config, simulated).list();
    append_all(all, own);
    append_all(current, current_only(own));
  }
  Json list = Json::array();
  CommandOutput output{.json = [&] { return Json{{"baselines", list}}; }};
  for (const Baseline& baseline : all) {
    const Run& run = baseline.run();
    const std::string path = baseline.path.string();
    const bool is_current = std::ranges::count(current, baseline.path, &Baseline::path) > 0;
    output.text +=
        fmt::format("{}  {}  {}: {} on {}\n         {}\n", is_current ? "current" : "earlier",
                    format_date(baseline.result.context.date), run.label,
                    describe_versions(run.stack()), describe_device(run.device_stack), path);
    output.text += config.verbose ? describe_provenance(run, "         ") : "";
    output.quiet_text += path + '\n';
    list.push_back({{"path", path},
                    {"current", is_current},
                    {"date", baseline.result.context.date},
                    {"target", run.label},
                    {"software", describe_software(run.stack())},
                    {"device", describe_device(run.device_stack)},
                    {"simulated", baseline.result.simulated}});
  }
  if (all.empty()) {
    output.text = fmt::format("no baselines in {}; add one with `gpuvet baseline save FILE`\n",
                              store_of(config, false).folder().string());
  }
  return conclude(config, output);
}

}  // namespace gpuvet::cli
