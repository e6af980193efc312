#include "cli/commands.h"

#include <algorithm>

#include <fmt/format.h>

#include "cli/output.h"
#include "cli/run_folder.h"
#include "core/text.h"
#include "results/comparison_text.h"
#include "results/doctor_text.h"
#include "results/fleet/fleet.h"
#include "results/history_text.h"
#include "results/report/report.h"
#include "results/result_file.h"
#include "results/rounds.h"
#include "results/summary.h"
#include "runner/conform.h"
#include "runner/gate.h"
#include "runner/stop.h"
#include "runner/survey.h"
#include "runner/sweep.h"

namespace gpuvet::cli {
namespace {

BaselineStore store_of(const Invocation& invocation) {
  const fs::path folder = invocation.baselines.empty() ? "gpuvet-baselines" : invocation.baselines;
  if (std::error_code ignored; fs::is_regular_file(folder, ignored)) {
    throw UsageError(fmt::format(
        "{} is a file, but a baseline store is a folder that `gpuvet baseline save` fills",
        folder.string()));
  }
  return BaselineStore(folder);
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
ExitCode run_stage(const Invocation& invocation, const auto& request, auto stage) {
  if (!invocation.out.empty()) {
    check_writable(invocation.out);
  }
  const Result result =
      run_stages(invocation, invocation.out, [&](Recorder& recorder, Progress& progress) {
        stage(request, invocation.timeout, recorder, progress);
      });
  if (!invocation.out.empty()) {
    write_result(invocation.out, result);
  }
  print(describe(result, Detail::each_timing));
  return conclude(verdict_of(result), result.simulated);
}

}  // namespace

ExitCode run(const Invocation& invocation) {
  const RunFolder out(invocation.out);
  std::optional<Gate> gate;
  const auto open_gate = [&](const Result& survey) {
    check_writable(out.result);
    std::ranges::for_each(out.reports, check_writable);
    gate.emplace(store_of(invocation), !invocation.baselines.empty(), survey);
  };
  Result result = run_stages(invocation, out.result, [&](Recorder& recorder, Progress& progress) {
    open_gate(recorder.result());
    if (!invocation.no_baseline_libraries) {
      gate->keep_baseline_libraries(recorder.result(), invocation.timeout);
    }
    gpuvet::conform(invocation.conformance, invocation.timeout, recorder, progress);
    if (!invocation.conformance.fail_fast || verdict_of(recorder.result()).code == ExitCode::ok) {
      sweep(invocation.sweep, invocation.timeout, recorder, progress);
    }
  });
  if (!gate) {  // It was stopped during the survey.
    open_gate(result);
  }
  const auto [comparison, verdict, conclusion, account] =
      gate->decide(result, invocation.threshold_percent, invocation.strictness());
  result.conclusion = conclusion;
  write_result(out.result, result);
  std::error_code ignored;
  fs::remove(out.previous_result, ignored);
  Report report({result});
  report.comparison = comparison;
  report.verdict = verdict;
  for (const fs::path& path : out.reports) {
    write_file_atomically(path, format_for(path)(report));
  }

  print(fmt::format("\n{}\n{}", describe(result), account));
  if (!comparison && !result.simulated && !result.runs.empty() && result.incomplete.empty() &&
      !is_cut_short(result)) {
    print(fmt::format("to compare later runs with this one: gpuvet baseline save {}{}\n",
                      shell_quote(out.result.string()),
                      invocation.baselines.empty()
                          ? ""
                          : " --baselines " + shell_quote(invocation.baselines.string())));
  }
  print(fmt::format("\nresult: {}\nreport: {}\n", fs::absolute(out.result).string(),
                    fs::absolute(out.reports.front()).string()));
  return conclude(verdict, result.simulated);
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
  return lacks_something ? ExitCode::unavailable : ExitCode::ok;
}

ExitCode conform(const Invocation& invocation) {
  return run_stage(invocation, invocation.conformance, gpuvet::conform);
}

ExitCode bench(const Invocation& invocation) {
  return run_stage(invocation, invocation.sweep, sweep);
}

ExitCode save_baseline(const Invocation& invocation) {
  const Result result = read_result(invocation.files.front());
  const std::vector<Baseline> saved = store_of(invocation).save(result);
  for (const Run& run : result.runs) {
    const auto baseline =
        std::ranges::find(saved, run.label, [](const Baseline& b) { return b.run().label; });
    print(
        fmt::format("{} ({}): {}\n", run.label, describe_counts(all_checks(run)),
                    baseline == saved.end() ? "not saved" : "saved as " + baseline->path.string()));
    const auto is_doubted = [](const Measurement& timing) { return !doubt_about(timing).empty(); };
    if (const auto doubted = std::ranges::find_if(run.measurements, is_doubted);
        doubted != run.measurements.end()) {
      print(fmt::format("  warning: {} will always be inconclusive against it, since {}\n",
                        count_of(std::ranges::count_if(run.measurements, is_doubted), "timing"),
                        doubt_about(*doubted)));
    }
  }
  return ExitCode::ok;
}

ExitCode list_baselines(const Invocation& invocation) {
  const BaselineStore store = store_of(invocation);
  const std::vector<Baseline> all = store.list();
  const std::vector<Baseline> current = current_only(all);
  for (const Baseline& baseline : all) {
    const Run& run = baseline.run();
    print(fmt::format(
        "{}  {}  {}: {} on {}\n         {}\n",
        std::ranges::count(current, baseline.path, &Baseline::path) > 0 ? "current" : "earlier",
        format_date(baseline.result.context.date), run.label, describe_versions(run.rig.stack),
        describe_device(run.rig), baseline.path.string()));
  }
  if (all.empty()) {
    print(fmt::format("no baselines in {}; add one with `gpuvet baseline save FILE`\n",
                      store.folder().string()));
  }
  return ExitCode::ok;
}

ExitCode compare(const Invocation& invocation) {
  const Comparison comparison =
      compare_stored(invocation.files[0], invocation.files[1], invocation.threshold_percent);
  print(describe(comparison));
  return conclude(verdict_of(comparison, invocation.strictness()), comparison.simulated);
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
  print(invocation.json ? serialise(found) : describe(found));
  return invocation.json ? verdict_of(found).code : conclude(verdict_of(found), found.simulated);
}

ExitCode report(const Invocation& invocation) {
  const ReportFormat format = format_for(invocation.out);
  write_file_atomically(invocation.out,
                        format(Report(read_for_report(invocation.files), invocation.against)));
  print(fmt::format("report: {}\n", fs::absolute(invocation.out).string()));
  return ExitCode::ok;
}

}  // namespace gpuvet::cli
