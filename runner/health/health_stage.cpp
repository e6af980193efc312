#include "runner/health/health_stage.h"

#include <atomic>
#include <numeric>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/result/findings.h"
#include "model/result/metrics.h"
#include "results/compare/pairing.h"
#include "results/health/judge.h"
#include "results/sequences.h"
#include "runner/health/card_choice.h"
#include "runner/health/peer_stage.h"
#include "runner/health/recording.h"
#include "runner/measuring.h"
#include "runner/supervisor/probes.h"
#include "runner/supervisor/scheduler.h"
#include "runner/supervisor/stop.h"

namespace gpuvet {
namespace {

/// Long enough for a card to settle at its power limit in each type.
constexpr double health_load_seconds = 6;

class HealthStage {
 public:
  HealthStage(const std::vector<Waiver>& waivers, Recorder& recorder, Progress& progress)
      : waivers_(waivers), recorder_(recorder), progress_(progress) {}

  void run() {
    runs_ = choose_runs();
    if (config_.command != Cmd::run) {
      result_.runs = transformed(runs_, [](const Run* run) { return *run; });
      runs_.resize(result_.runs.size());
      std::iota(runs_.begin(), runs_.end(), result_.runs.data());
    }
    if (is_burn() && (!config_.dtypes.empty() || !config_.shapes.empty())) {
      drop_runs_with_no_work();
    }
    load_each(runs_, [this](const Run& run) {
      return config_.duration_seconds.value_or(health_load_seconds) / count_sharers(run);
    });
    if (!is_burn() && !is_cancelled_) {
      check_peers();
    }
  }

 private:
  bool is_burn() const { return config_.command == Cmd::burn; }

  std::vector<Run*> choose_runs() const {
    return is_burn() ? runs_to_burn(result_.runs, catalog_) : runs_to_check(result_.runs, catalog_);
  }

  /// The targets on one device take turns, and share the duration.
  double count_sharers(const Run& run) const {
    return static_cast<double>(std::ranges::count_if(
        runs_, [&](const Run* other) { return share_device(run, *other, catalog_); }));
  }

  /// Tries the user's problems once, so that a library that lacks them gets no share of the time.
  void drop_runs_with_no_work() {
    std::vector<Run*> sharing = runs_;
    std::erase_if(sharing, [this](const Run* run) { return count_sharers(*run) == 1; });
    load_each(sharing, [](const Run& /*run*/) { return 0.0; });
    for (Run* const run : sharing) {
      run->health.timeline.clear();
      if (run->health.loads.empty()) {
        std::erase(runs_, run);
      }
    }
  }

  void load_each(const std::vector<Run*>& runs, const std::function<double(const Run&)>& seconds) {
    for_each_run(runs, config_.jobs, [&](Run& run) {
      try {
        if (!is_cancelled_) {
          load(run, seconds(run));
        }
      } catch (const Cancelled&) {
        progress_.finish(run, "stopped by --fail-fast");
      }
    });
  }

  void load(Run& run, double seconds) {
    const std::vector<Waiver> waivers =
        waivers_for(waivers_, run.target.name, run.device_stack, utc_today());
    WorkerJob job = job_for("gpuvet-bench", run, config_);
    job.task.health = is_burn() ? HealthTask::burn : HealthTask::card;
    job.task.load_seconds = seconds;
    if (seconds == 0) {
      job.task.skip = {health_case::memory_copy, health_case::matrix_units};
    }
    recorder_.locked([&] {
      run.health.card = run.health.card.empty() ? run.card : run.health.card;
      run.health.own_kernels = catalog_entry_of(run, catalog_).own_kernels;
    });
    const PlanEnd end = supervise_plan(
        job, run, [] { return RestartPolicy::restart; },
        [&](const Message& message) {
          if (is_cancelled_) {
            throw Cancelled();
          }
          record(message, waivers, run);
          show(message, run, seconds);
        });
    recorder_.locked([&] {
      mark_requested_loads(config_, run);
      record_plan_end(end, "health", run, result_);
    });
  }

  void record(const Message& message, const std::vector<Waiver>& waivers, Run& run) {
    const std::vector<std::string> failed_before = failed_ids(run);
    recorder_.locked([&] {
      record_health(message, run);
      if (config_.fail_fast && std::holds_alternative<LoadSample>(message)) {
        record_failed_events(run);
      }
      std::ranges::for_each(run.health.checks, [&](CaseResult& check) { waive(check, waivers); });
    });
    for (const CaseResult& check : run.health.checks) {
      if (check.outcome == Outcome::failed && std::ranges::count(failed_before, check.id) == 0) {
        recorder_.checkpoint_failure();
        is_cancelled_ = is_cancelled_ || config_.fail_fast;
        progress_.finish(
            fmt::format("{}: FAILED {}: {}", run.label, check.id, first_line(check.message)));
      }
    }
    if (run.device().kind != DeviceKind::cpu) {  // Writing would slow down a CPU's load.
      recorder_.checkpoint();
    }
  }

  static std::vector<std::string> failed_ids(const Run& run) {
    std::vector<std::string> ids;
    for (const CaseResult& check : run.health.checks) {
      if (check.outcome == Outcome::failed) {
        ids.push_back(check.id);
      }
    }
    return ids;
  }

  /// Lets --fail-fast stop the load of a card that overheats or logs an error.
  void record_failed_events(Run& run) const {
    constexpr std::int64_t min_samples = 4;  // With fewer, one reading would count as lasting.
    if (run.health.samples < min_samples) {
      return;
    }
    for (const CaseResult& check : judge_events(run, result_.runs)) {
      if (check.outcome == Outcome::failed) {
        record_health_check(check, run.health);
      }
    }
  }

  void show(const Message& message, const Run& run, double load_seconds) {
    if (const auto* step = std::get_if<message::Step>(&message);
        step != nullptr && run.health.samples == 0) {
      progress_.update(run, 0, step->what);
    }
    const auto* const sample = std::get_if<LoadSample>(&message);
    if (sample == nullptr) {
      return;
    }
    std::int64_t calls = 0;
    std::int64_t wrong = 0;
    recorder_.locked([&] {
      for (const Run* one : runs_) {
        for (const LoadRecord& load : one->health.loads) {
          calls += load.calls;
          wrong += load.wrong_calls;
        }
      }
    });
    const auto amount = [](std::optional<std::int64_t> value, const char* unit, int scale = 1) {
      return value ? fmt::format("{} {}", *value / scale, unit) : "";
    };
    const std::string state = comma_list(
        {describe_time_left(Seconds(load_seconds - sample->seconds)),
         format_gflops(sample->flops_per_second), amount(sample->readings.temperature_celsius, "C"),
         amount(sample->readings.clock_mhz, "MHz"),
         amount(sample->readings.power_milliwatts, "W", 1000), sample->problem});
    progress_.update(run, load_seconds > 0 ? sample->seconds / load_seconds : 1, state,
                     fmt::format("{} checked, {} wrong", count_of(calls, "call"), wrong));
  }

  void check_peers() {
    std::map<std::string, std::vector<Run*>> by_target;
    for (Run* const run : runs_) {
      if (!run->health.checks.empty()) {  // Otherwise its worker could not open the card.
        by_target[to_string(run->target)].push_back(run);
      }
    }
    for (const auto& [target, runs] : by_target) {
      if (runs.size() > 1) {
        check_peer_copies(runs, recorder_, progress_);
      }
    }
  }

  const std::vector<Waiver>& waivers_;
  Recorder& recorder_;
  Progress& progress_;
  Result& result_ = recorder_.result();
  const RunConfig& config_ = result_.settings;
  std::vector<CatalogEntry> catalog_ = read_catalog().targets;
  std::vector<Run*> runs_;
  std::atomic<bool> is_cancelled_ = false;
};

}  // namespace

void check_health(const std::vector<Waiver>& waivers, Recorder& recorder, Progress& progress) {
  HealthStage(waivers, recorder, progress).run();
}

void read_final_card_states(Recorder& recorder, Progress& progress) {
  const RunConfig& config = recorder.result().settings;
  std::vector<Run*> runs;
  for (Run& run : recorder.result().runs) {
    if (!run.health.card.empty()) {
      runs.push_back(&run);
    }
  }
  const TimeLimitPause pause;  // Benchmarks that use up the limit can still pass.
  for_each_run(runs, config.jobs, [&](Run& run) {
    progress.update(run, 1, "reading the error counters");
    WorkerTask task = job_for("", run, config).task;
    task.read_setup = true;
    const TargetProbe probe = probe_target(task);
    recorder.locked([&] {
      record_health(probe.card, run);
      record_plan_end({.unusable = probe.diagnostic}, "health", run, recorder.result());
    });
  });
}

void conclude_health(const std::vector<Waiver>& waivers, Result& result) {
  for (Run& run : result.runs) {
    const auto loaded_instead = [&](const Run& other) {
      return run.health.loads.empty() && !other.health.loads.empty() && is_same_card(run, other);
    };
    if (run.health.checks.empty() || std::ranges::any_of(result.runs, loaded_instead)) {
      continue;
    }
    for (const CaseResult& check : judge_health(run, result.runs)) {
      record_health_check(check, run.health);
    }
    const std::vector<Waiver> active =
        waivers_for(waivers, run.target.name, run.device_stack, utc_today());
    std::ranges::for_each(run.health.checks, [&](CaseResult& check) { waive(check, active); });
  }
}

}  // namespace gpuvet
