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

// Each round is a fresh process, because one process cannot see how much processes differ.
constexpr int most_rounds = 40;
constexpr Seconds default_budget{2};  // For each case.
/// What a default `gpuvet run` aims to stay within, with a margin for writing its reports.
constexpr Seconds default_time_on_gpus{280};
constexpr Seconds default_time_on_cpu{80};
/// What a default run may take beyond that, to settle timings that would keep it from passing.
constexpr Seconds default_time_to_settle{60};

/// Rounds beyond the fewest are not worth a result that is slow to read.
constexpr std::size_t most_samples = 80'000;

/// One run's rounds.
struct SweepState {
  int rounds = 0;
  Seconds spent{};
  std::size_t cases = 0;  // In the latest round.
  bool is_over = false;
  Seconds longest_silence{};      // Between two messages of its workers.
  bool is_lost = false;           // Its target became unusable.
  std::vector<std::string> only;  // The ids that the next round times; empty for all.
  Seconds extra_budget_end{};     // The value of `spent` at which those have had enough.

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
  Sweeper(const SweepRequest& request, Timeout timeout, Recorder& recorder, Progress& progress)
      : request_(request),
        timeout_(timeout),
        recorder_(recorder),
        result_(recorder.result()),
        progress_(progress),
        courses_(result_.runs.size()) {
    record_settings(request, result_.settings);
    result_.settings.precision_percent = request.precision_percent;
  }

  void run(const Remeasuring& remeasuring) {
    // Rounds go outermost, so that everything is timed once before anything is timed again, and a
    // slow spell of the machine falls on all the targets alike.
    try {
      for (std::vector<Run*> runs; !(runs = open_runs()).empty() && wants_round(); ++round_) {
        const Stopwatch watch;
        for_each_run(runs, result_.settings.jobs, [this](Run& run) { run_round(run); });
        latest_round_time_ = watch.elapsed();
        time_left_ = latest_round_time_ * most_rounds_left();
      }
      if (remeasuring.unclear_ids) {
        remeasure(remeasuring);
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
        progress_.finish(fmt::format(
            "{}: timed for {:.1f} s in {}, {:.0f}% of it checking the output", run.label, total,
            count_of(course_of(run).rounds, "round"), 100 * checking / total));
      }
    }
  }

 private:
  SweepState& course_of(const Run& run) { return courses_[&run - result_.runs.data()]; }

  std::vector<Run*> open_runs() {
    std::vector<Run*> runs;
    for (Run& run : result_.runs) {
      if (!course_of(run).is_over) {
        runs.push_back(&run);
      }
    }
    return runs;
  }

  /// Gives further rounds to the timings that are unclear. They are chosen once: to stop at the
  /// first clear answer would be to try many times for a wrong one.
  void remeasure(const Remeasuring& remeasuring) {
    std::vector<Run*> runs;
    for (Run& run : result_.runs) {
      SweepState& course = course_of(run);
      course.only = remeasuring.unclear_ids(run);
      course.extra_budget_end =
          course.spent + request_.budget.value_or(default_budget) * course.only.size();
      runs.push_back(&run);
    }
    const Seconds end =
        end_time() + (remeasuring.may_run_long ? default_time_to_settle : Seconds());
    for (const int last = round_ + most_rounds; round_ < last && time_used() < end; ++round_) {
      std::erase_if(runs, [this](const Run* run) {
        const SweepState& course = course_of(*run);
        return course.is_lost || course.spent >= course.extra_budget_end;
      });
      if (runs.empty()) {
        return;
      }
      for_each_run(runs, result_.settings.jobs, [this](Run& run) { run_round(run); });
    }
  }

  bool wants_round() const {
    return round_ < fewest_rounds || (count_samples(result_) <= most_samples &&
                                      time_used() + latest_round_time_ < end_time());
  }

  /// When the last round beyond the fewest must end.
  Seconds end_time() const {
    const bool has_gpu = std::ranges::any_of(result_.runs, [](const Run& run) {
      return run.device_stack.device.kind != DeviceKind::cpu;
    });
    return !request_.aims_for_default_time ? Seconds::max()
           : has_gpu                       ? default_time_on_gpus
                                           : default_time_on_cpu;
  }

  WorkerJob job_for_round(const Run& run) {
    const SweepState& course = course_of(run);
    WorkerJob job = bench_job(run, result_.settings, timeout_);
    if (round_ == 0) {
      job.arguments.emplace_back("--energy");
    }
    for (const Measurement& row : run.measurements) {
      if (!course.only.empty() && std::ranges::count(course.only, row.check.id) == 0) {
        job.arguments.push_back("--skip=" + row.check.id);
      }
    }
    return job;
  }

  void run_round(Run& run) {
    SweepState& course = course_of(run);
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
        waivers_for(request_.waivers, run.target.name, run.device_stack, utc_today());
    std::unique_lock turn(turn_, std::defer_lock);
    std::size_t done = 0;
    Stopwatch silence;
    const PlanEnd end = supervise_plan(
        job, run, [] { return RestartPolicy::restart; },
        [&](Message message) {
          course.longest_silence = std::max(course.longest_silence, silence.elapsed());
          if (const auto* plan = std::get_if<message::Plan>(&message)) {
            course.cases = done + plan->ids.size();
          } else if (const auto* step = std::get_if<message::Step>(&message)) {
            show(run, std::min(done + 1, course.cases), step->what);
          } else if (std::holds_alternative<message::WantsTurn>(message) && !turn) {
            turn.lock();
          }
          CaseResult* const outcome = outcome_in(message);
          if (outcome != nullptr) {
            waive(*outcome, waivers);
            ++done;
            turn = {turn_, std::defer_lock};
          }
          recorder_.locked([&] { take_measurement(message, course.rounds, run); });
          if (outcome != nullptr && outcome->outcome == Outcome::failed) {
            recorder_.checkpoint_failure();
          } else if (outcome != nullptr && !is_cpu) {  // Writing would disturb a CPU's next row.
            recorder_.checkpoint();
          }
          silence = {};
        });
    // A time limit that comes before the worker's deadline must not turn a hang into a pass.
    if (end.stop && course.may_be_hung_after(silence.elapsed())) {
      hung_run_ = &run;
    }
    recorder_.locked([&] {
      mark_requested(request_, run);
      record_plan_end(end, "bench", run, result_);
    });
    course.is_lost = end.unusable.has_value();
    ++course.rounds;
    course.spent += watch.elapsed();
    course.is_over =
        end.unusable || end.planned == 0 ||
        (course.rounds >= fewest_rounds && (rounds_left(course) < 1 || is_precise(run)));
    recorder_.checkpoint();
  }

  /// Null unless the message ends a row.
  static CaseResult* outcome_in(Message& message) {
    auto* const measured = std::get_if<message::Measured>(&message);
    return measured != nullptr ? &measured->measurement.check : std::get_if<CaseResult>(&message);
  }

  bool is_precise(const Run& run) const {
    return std::ranges::all_of(run.measurements, [&](const Measurement& measurement) {
      // The short sweeps' rows are timed by the host, and would keep every run going.
      if (request_.short_sweeps && !measurement.is_plain_gemm()) {
        return true;
      }
      const std::optional<double> precision = precision_percent(measurement);
      return precision ? *precision <= request_.precision_percent : measurement.samples.empty();
    });
  }

  /// If the precision is never reached. Precondition: the course has had a round.
  double rounds_left(const SweepState& course) const {
    const Seconds budget = request_.budget.value_or(default_budget) * course.cases;
    const double affordable = std::min((budget - course.spent) / (course.spent / course.rounds),
                                       static_cast<double>(most_rounds - course.rounds));
    return std::max<double>(fewest_rounds - course.rounds, affordable);
  }

  double most_rounds_left() const {
    double most = 0;
    for (const SweepState& course : courses_) {
      most = course.is_over ? most : std::max(most, rounds_left(course));
    }
    return std::max<double>(fewest_rounds - round_ - 1,
                            std::min(most, (end_time() - time_used()) / latest_round_time_));
  }

  void show(const Run& run, std::size_t row, const std::string& what) {
    const SweepState& course = course_of(run);
    progress_.update(fmt::format("{}: round {}, row {} of {}{}: {}", run.label, course.rounds + 1,
                                 row, course.cases,
                                 !course.only.empty() ? " still unclear"
                                 : round_ > 0         ? ", " + describe_time_left(time_left_)
                                                      : "",
                                 what));
  }

  const SweepRequest& request_;
  Timeout timeout_;
  Recorder& recorder_;
  Result& result_;
  Progress& progress_;
  std::vector<SweepState> courses_;  // In the order of the runs.
  std::mutex turn_;                  // See message::WantsTurn.
  std::atomic<const Run*> hung_run_ = nullptr;
  int round_ = 0;
  Seconds latest_round_time_{};
  Seconds time_left_{};  // At most, from the start of this round.
};

}  // namespace

void sweep(const SweepRequest& request, Timeout timeout, Recorder& recorder, Progress& progress,
           const Remeasuring& remeasuring) {
  Sweeper(request, timeout, recorder, progress).run(remeasuring);
}

}  // namespace gpuvet
