#include "runner/sweep.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "results/rounds.h"
#include "runner/control.h"
#include "runner/measuring.h"

namespace gpuvet {
namespace {

// Each round is a fresh process, because one process cannot see how much processes differ.
constexpr int fewest_rounds = 5;
constexpr int most_rounds = 40;
/// For each case. A GPU's shapes are large, so that a round is mostly spent on making their inputs.
constexpr Seconds cpu_budget{2};
constexpr Seconds gpu_budget{8};
/// Further rounds must not make a result too large to read again.
constexpr std::size_t most_samples = 80'000;

/// One run's rounds.
struct Course {
  Run* run;
  Seconds budget;
  int rounds = 0;
  Seconds spent{};
  std::size_t cases = 0;  // In the latest round.
  bool is_over = false;
  bool is_unusable = false;
};

bool knows_power(const Run& run) {
  return std::ranges::any_of(run.measurements, [](const Measurement& measurement) {
    return !measurement.samples.empty() &&
           measurement.samples.front().telemetry.contains("power_milliwatts");
  });
}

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
  Sweeper(const SweepRequest& request, Timeout timeout, Result& result, Progress& progress)
      : precision_percent_(request.precision_percent),
        timeout_(timeout),
        result_(result),
        progress_(progress) {
    record_settings(request, result.settings);
    result.settings.precision_percent = precision_percent_;
    for (Run& run : result.runs) {
      const bool is_real_gpu = run.rig.device.kind != DeviceKind::cpu && !run.rig.stack.simulated;
      courses_.push_back({&run, request.budget.value_or(is_real_gpu ? gpu_budget : cpu_budget)});
    }
  }

  void run() {
    // Rounds go outermost, so that a slow spell of the machine falls on all the targets alike.
    while (!std::ranges::all_of(courses_, &Course::is_over)) {
      for (Course& course : courses_) {
        if (!course.is_over) {
          run_round(course);
        }
      }
    }
    for (const Course& course : courses_) {
      if (result_.settings.sweep.empty() && !course.is_unusable && knows_power(*course.run)) {
        measure_energy(*course.run);
      }
      const auto& [total, checking] = course.run->sweep_cost;
      if (total > 0) {
        progress_.finish(fmt::format(
            "{}: timed for {:.1f} s in {}, {:.0f}% of it checking the output", course.run->label,
            total, count_of(course.rounds, "round"), 100 * checking / total));
      }
    }
  }

 private:
  void run_round(Course& course) {
    Run& run = *course.run;
    const Stopwatch watch;
    if (run.rig.device.kind == DeviceKind::cpu) {
      run.control_nanoseconds.push_back(time_control_nanoseconds());
    }
    std::size_t done = 0;
    const PlanEnd end = supervise_plan(
        bench_job(run, result_.settings, timeout_), run, [] { return Sequel::restart; },
        [&](const Message& message) {
          if (const auto* plan = std::get_if<message::Plan>(&message)) {
            course.cases = done + plan->ids.size();
          } else if (std::holds_alternative<message::Measured>(message)) {
            ++done;
          } else if (const auto* step = std::get_if<message::Step>(&message)) {
            show(course,
                 static_cast<double>(done) /
                     static_cast<double>(std::max<std::size_t>(course.cases, 1)),
                 watch.elapsed(), step->what);
          }
          take_measurement(message, course.rounds, run);
        });
    record_plan_end(end, "bench", run, result_);
    ++course.rounds;
    course.spent += watch.elapsed();
    course.is_unusable = end.unusable.has_value();
    course.is_over = end.unusable || end.planned == 0 ||
                     (course.rounds >= fewest_rounds &&
                      (rounds_left(course, course.spent / course.rounds) < 1 || is_precise(run) ||
                       count_samples(result_) > most_samples));
  }

  /// After the rounds, whose times its heat would spoil.
  void measure_energy(Run& run) {
    WorkerJob job = bench_job(run, result_.settings, timeout_);
    job.arguments.emplace_back("--energy");
    const PlanEnd end = supervise_plan(
        job, run, [] { return Sequel::restart; },
        [&](const Message& message) {
          const auto* const measured = std::get_if<message::Measured>(&message);
          const CaseResult* const check = measured != nullptr ? &measured->measurement.check
                                                              : std::get_if<CaseResult>(&message);
          if (const auto* step = std::get_if<message::Step>(&message)) {
            progress_.update(fmt::format("{}: energy: {}", run.label, step->what));
          } else if (check != nullptr && check->outcome != Outcome::skipped) {  // The times stand.
            take_measurement(message, 0, run);
          }
        });
    record_plan_end(end, "bench", run, result_);
  }

  bool is_precise(const Run& run) const {
    return std::ranges::all_of(run.measurements, [&](const Measurement& measurement) {
      const std::optional<double> precision = precision_percent(measurement);
      return precision ? *precision <= precision_percent_ : measurement.samples.empty();
    });
  }

  /// If the precision is never reached.
  static double rounds_left(const Course& course, Seconds round_time) {
    const double affordable = (course.budget * course.cases - course.spent) / round_time;
    return std::max<double>(fewest_rounds - course.rounds,
                            std::min<double>(affordable, most_rounds - course.rounds));
  }

  /// `share` of the current round took `elapsed`.
  void show(const Course& current, double share, Seconds elapsed, const std::string& what) {
    std::string time_left;
    if (current.rounds + share > 0) {
      const Seconds guess = (current.spent + elapsed) / (current.rounds + share);
      Seconds left = -elapsed;
      for (const Course& course : courses_) {
        const Seconds round_time = course.rounds > 0 ? course.spent / course.rounds : guess;
        left += course.is_over
                    ? Seconds()
                    : round_time * rounds_left(course.cases > 0 ? course : current, round_time);
      }
      time_left = ", " + describe_time_left(left);
    }
    progress_.update(
        fmt::format("{}: round {}{}: {}", current.run->label, current.rounds + 1, time_left, what));
  }

  double precision_percent_;
  Timeout timeout_;
  Result& result_;
  Progress& progress_;
  std::vector<Course> courses_;
};

}  // namespace

void sweep(const SweepRequest& request, Timeout timeout, Result& result, Progress& progress) {
  Sweeper(request, timeout, result, progress).run();
}

}  // namespace gpuvet
