#include "cli/commands.h"

#include <algorithm>

#include <fmt/format.h>

#include "cli/output.h"
#include "cli/run_folder.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/comparison_text.h"
#include "results/compare/rounds.h"
#include "results/fleet/fleet.h"
#include "results/format/result_file.h"
#include "results/report/report.h"
#include "results/store/history_text.h"
#include "results/terminal/doctor_text.h"
#include "results/terminal/summary.h"
#include "runner/conform.h"
#include "runner/gate.h"
#include "runner/library_change.h"
#include "runner/supervisor/stop.h"
#include "runner/survey.h"
#include "runner/sweep.h"

namespace gpuvet::cli {
namespace {

BaselineStore store_of(const Invocation& invocation, bool simulated) {
  const fs::path folder = invocation.baselines.empty() ? "gpuvet-baselines" : invocation.baselines;
  if (std::error_code ignored; fs::is_regular_file(folder, ignored)) {
    throw UsageError(fmt::format(
        "{} is a file, but a baseline store is a folder that `gpuvet baseline save` fills",
        folder.string()));
  }
  return BaselineStore(folder, simulated);
}

Result survey_for(const Invocation& invocation, Purpose purpose, Progress& progress) {
  if (const fs::path folder = invocation.targets.call_log; !folder.empty()) {
    check_writable(folder / "calls.log");
  }
  Result result = survey(invocation.targets, purpose, invocation.timeout, progress);
  result.settings.seed = invocation.seed;
  return result;
}

/// Surveys the machine and runs `stages`, writing to `file` as results arrive. After a signal or
/// the time limit, the result has what was done, and is marked incomplete.
Result run_stages(const Invocation& invocation, const fs::path& file,
                  const std::function<void(Recorder&, Progress&)>& stages) {
  enable_stopping(invocation.time_limit);
  Progress progress;
  Result result = new_result({});
  try {
    result = survey_for(invocation, Purpose::test, progress);
    if (invocation.time_limit) {
      result.settings.time_limit_seconds = invocation.time_limit->count();
    }
    if (result.incomplete.empty()) {
      Recorder recorder(result, file);
      stages(recorder, progress);
    }
  } catch (const Stopped& stop) {
    result.incomplete = stop.what();
  }
  drop_unfinished_measurements(result);
  return result;
}

/// The frame of a command that has one stage.
ExitCode run_stage(const Invocation& invocation, const auto& stage) {
  if (!invocation.out.empty()) {
    check_writable(invocation.out);
  }
  const Result result = run_stages(invocation, invocation.out, stage);
  if (!invocation.out.empty()) {
    write_result(invocation.out, result);
  }
  return conclude(verdict_of(result), result.simulated, describe(result, Detail::each_timing));
}

std::string advise_saving(const Invocation& invocation, const Result& result,
                          const fs::path& file) {
  if (!result.conclusion.baselines.empty() || !objection_to_saving(result).empty()) {
    return "";
  }
  return fmt::format("to compare later runs with this one: gpuvet baseline save {}{}\n",
                     shell_quote(file.string()),
                     invocation.baselines.empty()
                         ? ""
                         : " --baselines " + shell_quote(invocation.baselines.string()));
}

}  // namespace

ExitCode run(const Invocation& invocation) {
  const RunFolder out(invocation.out);
  const bool names_store = !invocation.baselines.empty();
  std::optional<Gate> gate;
  const auto open_gate = [&](const Result& survey) -> const Gate& {
    if (!gate) {
      check_writable(out.result);
      std::ranges::for_each(out.reports, check_writable);
      gate.emplace(
          store_of(invocation, survey.simulated),
          invocation.policy(names_store ? Reference::named_store : Reference::default_store),
          survey);
    }
    return *gate;
  };
  std::optional<Comparison> finished;
  Result result = run_stages(invocation, out.result, [&](Recorder& recorder, Progress& progress) {
    const Result& so_far = recorder.result();
    const Gate& opened = open_gate(so_far);
    gpuvet::conform(invocation.conformance, invocation.timeout, recorder, progress);
    if (invocation.conformance.fail_fast && verdict_of(so_far).code != ExitCode::ok) {
      return;
    }
    sweep(invocation.sweep, invocation.timeout, recorder, progress,
          {[&](const Run& run) { return opened.unclear_timings(so_far, run); }, names_store});
    drop_unfinished_measurements(recorder.result());
    Comparison stored = opened.compare(so_far);
    compare_libraries(so_far, opened, invocation.targets,
                      {invocation.sweep, invocation.threshold_percent, invocation.timeout},
                      progress, stored);
    finished = std::move(stored);
  });

  const Gate& opened = open_gate(result);  // The survey itself may have been stopped.
  const Comparison comparison = finished ? *finished : opened.compare(result);
  const Verdict verdict = verdict_of(result, &comparison);
  result.conclusion = to_conclusion(verdict);
  result.conclusion.threshold_percent = invocation.threshold_percent;
  result.conclusion.baselines = opened.paths();
  write_result(out.result, result);
  std::error_code ignored;
  fs::remove(out.previous_result, ignored);

  Report report({result});
  if (!comparison.runs.empty() || !comparison.lost_runs.empty()) {
    report.comparison = comparison;
  }
  for (const fs::path& path : out.reports) {
    write_file_atomically(path, format_for(path)(report));
  }
  return conclude(
      verdict, result.simulated,
      fmt::format("{}\n{}{}{}\nresult: {}\nreport: {}", describe(result),
                  opened.describe_choices(result), describe(comparison),
                  advise_saving(invocation, result, out.result), fs::absolute(out.result).string(),
                  fs::absolute(out.reports.front()).string()));
}

ExitCode doctor(const Invocation& invocation) {
  Progress progress;
  const Result result = survey_for(invocation, Purpose::report, progress);
  progress.erase();
  print(invocation.json ? serialise(result) : describe_stacks(result));
  const bool lacks_something = std::ranges::any_of(result.unusable, &UnusableTarget::required) ||
                               std::ranges::any_of(result.apis, [](const ApiReport& api) {
                                 return api.required && api.problem;
                               });
  return lacks_something                                                     ? ExitCode::unavailable
         : std::ranges::any_of(result.unusable, &UnusableTarget::is_finding) ? ExitCode::finding
                                                                             : ExitCode::ok;
}

ExitCode conform(const Invocation& invocation) {
  return run_stage(invocation, [&](Recorder& recorder, Progress& progress) {
    gpuvet::conform(invocation.conformance, invocation.timeout, recorder, progress);
  });
}

ExitCode bench(const Invocation& invocation) {
  return run_stage(invocation, [&](Recorder& recorder, Progress& progress) {
    sweep(invocation.sweep, invocation.timeout, recorder, progress);
  });
}

ExitCode save_baseline(const Invocation& invocation) {
  const Result result = read_result(invocation.files.front());
  if (const std::string objection = objection_to_saving(result);
      !objection.empty() && !invocation.force) {
    throw UsageError(fmt::format("{} was not saved, since {}\nTo save it anyway, add --force.",
                                 invocation.files.front().string(), objection));
  }
  const std::vector<Baseline> saved = store_of(invocation, result.simulated).save(result);
  for (const Run& run : result.runs) {
    const auto baseline =
        std::ranges::find(saved, run.label, [](const Baseline& b) { return b.run().label; });
    print(
        fmt::format("{} ({}): {}\n", run.label, describe_counts(all_checks(run)),
                    baseline == saved.end() ? "not saved" : "saved as " + baseline->path.string()));
    const auto is_doubted = [](const Measurement& timing) { return !doubt_about(timing).empty(); };
    if (const auto doubted = std::ranges::find_if(run.measurements, is_doubted);
        doubted != run.measurements.end()) {
      print(fmt::format("  warning: {} may be inconclusive against it, since {}\n",
                        count_of(std::ranges::count_if(run.measurements, is_doubted), "timing"),
                        doubt_about(*doubted)));
    }
  }
  return ExitCode::ok;
}

ExitCode list_baselines(const Invocation& invocation) {
  const BaselineStore store = store_of(invocation, false);
  std::vector<Baseline> all;
  std::vector<Baseline> current;
  for (const bool simulated : {false, true}) {
    const std::vector<Baseline> own = store_of(invocation, simulated).list();
    append_all(all, own);
    append_all(current, current_only(own));
  }
  for (const Baseline& baseline : all) {
    const Run& run = baseline.run();
    print(fmt::format(
        "{}  {}  {}: {} on {}\n         {}\n",
        std::ranges::count(current, baseline.path, &Baseline::path) > 0 ? "current" : "earlier",
        format_date(baseline.result.context.date), run.label,
        describe_versions(run.device_stack.stack), describe_device(run.device_stack),
        baseline.path.string()));
  }
  if (all.empty()) {
    print(fmt::format("no baselines in {}; add one with `gpuvet baseline save FILE`\n",
                      store.folder().string()));
  }
  return ExitCode::ok;
}

ExitCode compare(const Invocation& invocation) {
  const std::vector<Result> parts = read_side(invocation.files[1]).results;
  Result result = parts.front();
  for (const Result& part : std::span(parts).subspan(1)) {
    append_all(result.runs, part.runs);
  }
  const auto [old_results, is_store] = read_side(invocation.files[0], result.simulated);
  Comparison comparison =
      gpuvet::compare(old_results, result,
                      invocation.policy(is_store ? Reference::named_store : Reference::result));
  comparison.store = is_store ? invocation.files[0].string() : "";
  return conclude(verdict_of(result, &comparison), result.simulated, describe(comparison));
}

ExitCode history(const Invocation& invocation) {
  const Archive archive = read_archive(invocation.files.front());
  std::vector<std::string> histories;
  histories.reserve(archive.series.size());
  for (const Series& series : archive.series) {
    histories.push_back(describe(find_steps(series, invocation.threshold_percent)));
  }
  print(join(histories, "\n"));
  if (!archive.unread.empty()) {
    throw UsageError(fmt::format("{} left out:\n{}", count_of(archive.unread.size(), "file"),
                                 join(archive.unread, "\n")));
  }
  if (histories.empty()) {
    throw UsageError(fmt::format("{} holds no result with a case or a timing",
                                 invocation.files.front().string()));
  }
  return ExitCode::ok;
}

ExitCode survey_fleet(const Invocation& invocation) {
  const fleet::Fleet found =
      fleet::examine(invocation.files.front(), invocation.roster, invocation.threshold_percent);
  const Verdict verdict = verdict_of(found);
  if (!invocation.json) {
    return conclude(verdict, found.simulated, describe(found));
  }
  print(serialise(found));
  return verdict.code;
}

ExitCode report(const Invocation& invocation) {
  const ReportFormat format = format_for(invocation.out);
  const Report made(read_for_report(invocation.files), invocation.against);
  write_file_atomically(invocation.out, format(made));
  print(fmt::format("{}\nreport: {}\n", describe(made.verdict, made.is_simulated()),
                    fs::absolute(invocation.out).string()));
  return ExitCode::ok;
}

}  // namespace gpuvet::cli
