#include "runner/sweep.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/compare/rounds.h"
#include "runner/control.h"
#include "runner/measuring.h"
#include "runner/supervisor/scheduler.h"
#include "runner/supervisor/stop.h"

namespace gpuvet {
namespace {

// Each round is a new process, because samples from one process hide the variation between
// processes.
constexpr int max_rounds = 40;
constexpr double default_budget_seconds = 2;  // For each benchmark.
/// The time that a default `gpuvet run` aims for. It leaves a margin for writing the reports.
constexpr Seconds default_time_on_gpus{280};
constexpr Seconds default_time_on_cpu{80};
/// With --baselines, the extra time for timings that are too noisy to let the run pass.
constexpr Seconds default_time_to_settle{60};

/// Optional rounds stop at this many samples, because a larger result is slow to read.
constexpr std::size_t max_samples = 80'000;

/// The progress of one run's sweep.
struct SweepState {
  int rounds = 0;
  Seconds spent{};
  std::size_t cases = 0;  // In the latest round.
  bool is_over = false;
  Seconds longest_silence{};      // Between two messages of its workers.
  bool is_lost = false;           // Its target became unusable.
  std::vector<std::string> only;  // The ids that the next round times; empty for all.
  Seconds extra_budget_end{};     // The value of `spent` at which remeasuring them ends.

  bool may_be_hung_after(Seconds silence) const {
    return rounds > 0 && silence > 5 * longest_silence + Seconds(1);
  }
};

std::size_t count_samples(const Result& result) {
  std::size_t samples = 0;
  for (const Run& run : result.runs) {
    for (const Measurement& measurement : run.measurements) {
      samples += measurement.samples.size();
    }
  }
  return samples;
}

class Sweeper {
 public:
  Sweeper(const std::vector<Waiver>& waivers, Recorder& recorder, Progress& progress)
      : all_waivers_(waivers),
        recorder_(recorder),
        result_(recorder.result()),
        progress_(progress) {}

  void run(const FindUnclearTimings& find_unclear) {
    // Rounds are the outer loop, so that everything is timed once before anything is timed again,
    // and a temporary slowdown of the machine affects all targets equally.
    try {
      for (std::vector<Run*> runs; !(runs = open_runs()).empty() && wants_round(); ++round_) {
        const Stopwatch watch;
        for_each_run(runs, config_.jobs, [this](Run& run) { run_round(run); });
        latest_round_time_ = watch.elapsed();
        time_left_ = latest_round_time_ * max_rounds_left();
      }
      if (find_unclear) {
        remeasure(find_unclear);
      }
    } catch (const Stopped& stop) {
      if (!stop.by_time_limit() || round_ == 0) {
        throw;
      }
      if (const Run* const run = hung_run_) {
        throw Stopped(fmt::format("the time limit ended while {} was not answering", run->label),
                      true);
      }
      progress_.finish(fmt::format("the time limit ended after {}", count_of(round_, "round")));
    }
    for (const Run& run : result_.runs) {
      if (const auto& [total, checking] = run.sweep_cost; total > 0) {
        progress_.finish(
            run, fmt::format("timed for {:.1f} s in {}, {:.0f}% of it checking the output", total,
                             count_of(state_of(run).rounds, "round"), 100 * checking / total));
      }
    }
  }

 private:
  SweepState& state_of(const Run& run) { return states_[&run - result_.runs.data()]; }

  std::vector<Run*> open_runs() {
    std::vector<Run*> runs;
    for (Run& run : result_.runs) {
      if (!state_of(run).is_over) {
        runs.push_back(&run);
      }
    }
    return runs;
  }

  /// Gives more rounds to the unclear timings. They are chosen only once, because stopping at the
  /// first clear answer would raise the error rate.
  void remeasure(const FindUnclearTimings& find_unclear) {
    std::vector<Run*> runs;
    for (Run& run : result_.runs) {
      SweepState& state = state_of(run);
      state.only = find_unclear(run);
      state.extra_budget_end = state.spent + budget_ * state.only.size();
      runs.push_back(&run);
    }
    const Seconds end =
        end_time() + (config_.baselines.empty() ? Seconds() : default_time_to_settle);
    for (const int last = round_ + max_rounds; round_ < last && time_used() < end; ++round_) {
      std::erase_if(runs, [this](const Run* run) {
        const SweepState& state = state_of(*run);
        return state.is_lost || state.spent >= state.extra_budget_end;
      });
      if (runs.empty()) {
        return;
      }
      for_each_run(runs, config_.jobs, [this](Run& run) { run_round(run); });
    }
  }

  bool wants_round() const {
    return round_ < min_rounds ||
           (count_samples(result_) <= max_samples && time_used() + latest_round_time_ < end_time());
  }

  /// Returns the time by which optional rounds must end.
  Seconds end_time() const {
    const bool has_gpu = std::ranges::any_of(result_.runs, [](const Run& run) {
      return run.device_stack.device.kind != DeviceKind::cpu;
    });
    return !config_.aims_for_default_time ? Seconds::max()
           : has_gpu                      ? default_time_on_gpus
                                          : default_time_on_cpu;
  }

  WorkerJob job_for_round(const Run& run) {
    const SweepState& state = state_of(run);
    WorkerJob job = bench_job(run, config_);
    job.task.measure_energy = round_ == 0;
    for (const Measurement& row : run.measurements) {
      if (!state.only.empty() && std::ranges::count(state.only, row.check.id) == 0) {
        job.task.skip.push_back(row.check.id);
      }
    }
    return job;
  }

  void run_round(Run& run) {
    SweepState& state = state_of(run);
    const Stopwatch watch;
    const bool is_cpu = run.device_stack.device.kind == DeviceKind::cpu;
    if (is_cpu) {
      const double control = time_control_nanoseconds();
      const std::optional<double> handoff = time_handoff_nanoseconds_per_kib();
      recorder_.locked([&] {
        run.control_nanoseconds.push_back(control);
        if (handoff) {
          run.handoff_nanoseconds_per_kib.push_back(*handoff);
        }
      });
    }
    const WorkerJob job = job_for_round(run);
    const std::vector<Waiver> waivers =
        waivers_for(all_waivers_, run.target.name, run.device_stack, utc_today());
    std::unique_lock turn(turn_, std::defer_lock);
    std::size_t done = 0;
    Stopwatch silence;
    const PlanEnd end = supervise_plan(
        job, run, [] { return RestartPolicy::restart; },
        [&](Message message) {
          state.longest_silence = std::max(state.longest_silence, silence.elapsed());
          if (const auto* plan = std::get_if<message::Plan>(&message)) {
            state.cases = done + plan->ids.size();
          } else if (const auto* step = std::get_if<message::Step>(&message)) {
            show(run, std::min(done + 1, state.cases), step->what);
          } else if (std::holds_alternative<message::WantsTurn>(message) && !turn) {
            turn.lock();
          }
          CaseResult* const outcome = outcome_in(message);
          if (outcome != nullptr) {
            waive(*outcome, waivers);
            ++done;
            turn = {turn_, std::defer_lock};
          }
          recorder_.locked([&] { record_measurement(message, state.rounds, run); });
          if (outcome != nullptr && outcome->outcome == Outcome::failed) {
            recorder_.checkpoint_failure();
          } else if (outcome != nullptr && !is_cpu) {  // Writing would disturb a CPU's next timing.
            recorder_.checkpoint();
          }
          silence = {};
        });
    // A time limit that comes before the worker's deadline must not turn a hang into a pass.
    if (end.stop && state.may_be_hung_after(silence.elapsed())) {
      hung_run_ = &run;
    }
    recorder_.locked([&] {
      mark_requested(config_, run);
      record_plan_end(end, "bench", run, result_);
    });
    state.is_lost = end.unusable.has_value();
    ++state.rounds;
    state.spent += watch.elapsed();
    state.is_over = end.unusable || end.planned == 0 ||
                    (state.rounds >= min_rounds && (rounds_left(state) < 1 || is_precise(run)));
    recorder_.checkpoint();
  }

  /// Returns null unless the message ends a benchmark.
  static CaseResult* outcome_in(Message& message) {
    auto* const measured = std::get_if<message::Measured>(&message);
    return measured != nullptr ? &measured->measurement.check : std::get_if<CaseResult>(&message);
  }

  bool is_precise(const Run& run) const {
    return std::ranges::all_of(run.measurements, [&](const Measurement& measurement) {
      // The short sweeps are timed by the host's clock, and are too noisy to reach the precision.
      if (config_.short_sweeps && !measurement.is_plain_gemm()) {
        return true;
      }
      const std::optional<double> precision = precision_percent(measurement);
      return precision ? *precision <= config_.precision_percent : measurement.samples.empty();
    });
  }

  /// Returns the rounds left if the precision is never reached. Precondition: one round has run.
  double rounds_left(const SweepState& state) const {
    const Seconds budget = budget_ * state.cases;
    const double affordable = std::min((budget - state.spent) / (state.spent / state.rounds),
                                       static_cast<double>(max_rounds - state.rounds));
    return std::max<double>(min_rounds - state.rounds, affordable);
  }

  double max_rounds_left() const {
    double most = 0;
    for (const SweepState& state : states_) {
      most = state.is_over ? most : std::max(most, rounds_left(state));
    }
    return std::max<double>(min_rounds - round_ - 1,
                            std::min(most, (end_time() - time_used()) / latest_round_time_));
  }

  void show(const Run& run, std::size_t row, const std::string& what) {
    const SweepState& state = state_of(run);
    // The number of rounds is an estimate, so the bar can also move back.
    const double rounds =
        round_ == 0 ? min_rounds : state.rounds + std::max(time_left_ / latest_round_time_, 1.0);
    progress_.update(run, (state.rounds + fraction_done(row, state.cases)) / rounds,
                     fmt::format("round {}, row {} of {}{}: {}", state.rounds + 1, row, state.cases,
                                 !state.only.empty() ? " still unclear"
                                 : round_ > 0        ? ", " + describe_time_left(time_left_)
                                                     : "",
                                 what));
  }

  const std::vector<Waiver>& all_waivers_;
  Recorder& recorder_;
  Result& result_;
  Progress& progress_;
  const RunConfig& config_ = result_.settings;
  Seconds budget_{config_.budget_seconds.value_or(default_budget_seconds)};
  std::vector<SweepState> states_{result_.runs.size()};  // In the order of the runs.
  std::mutex turn_;                                      // See message::WantsTurn.
  std::atomic<const Run*> hung_run_ = nullptr;
  int round_ = 0;
  Seconds latest_round_time_{};
  Seconds time_left_{};  // An upper bound, as of the start of this round.
};

}  // namespace

void sweep(const std::vector<Waiver>& waivers, Recorder& recorder, Progress& progress,
           const FindUnclearTimings& find_unclear) {
  Sweeper(waivers, recorder, progress).run(find_unclear);
}

}  // namespace gpuvet
