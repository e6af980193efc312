#include "results/store/history.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "results/sequences.h"

namespace gpuvet {
namespace {

using Point = Series::Point;

/// With at least this many runs, the spread between runs is used as the noise.
constexpr std::size_t min_runs_for_noise = 3;
/// The runs needed on each side of a step that no change of the stack explains.
constexpr std::size_t min_runs_per_level = 5;

struct Reading {
  std::size_t place;  // An index into the points.
  const Point* point;
  LogSummary rounds;
};

using Readings = std::span<const Reading>;

/// One timing, over consecutive runs in which it did not change.
struct Level {
  std::size_t place = 0;  // The index of its first run.
  LogSummary times;
  MachineNoise machine_noise;
};

LogSummary means_of(Readings readings) {
  LogSummary means;
  for (const Reading& reading : readings) {
    means.add({.count = 1, .mean = reading.rounds.mean});
  }
  return means;
}

Level level_of(Readings readings) {
  Level level{readings.front().place, means_of(readings)};
  LogSummary rounds;
  MachineNoise& machine_noise = level.machine_noise;
  for (const Reading& reading : readings) {
    rounds.add(reading.rounds);
    machine_noise.drift = std::max(machine_noise.drift, reading.point->machine_noise.drift);
    machine_noise.control.add(reading.point->machine_noise.control);
  }
  // Use whichever spread gives the wider interval, since a few runs may agree by chance.
  if (readings.size() < min_runs_for_noise ||
      rounds.variance() / rounds.count > level.times.variance() / level.times.count) {
    level.times = rounds;
  }
  if (readings.size() >= 2 * min_runs_per_level) {
    level.machine_noise.drift = 1;
  }
  return level;
}

/// Precondition: there are points, all of one stack, and the oldest is first.
Version version_of(const Series& series, const std::vector<const Point*>& points) {
  Version version{.software = series.stacks[points.front()->stack].versions,
                  .first_date = points.front()->date,
                  .facts = series.stacks[points.front()->stack].facts,
                  .runs = points.size()};
  version.failing_cases = std::ranges::count(points.back()->outcomes, Outcome::failed) +
                          std::ranges::count(points.back()->outcomes, Outcome::known);
  for (std::size_t timing = 0; timing < series.timing_names.size(); ++timing) {
    LogSummary runs;
    for (const Point* point : points) {
      if (timing < point->timings.size() && point->timings[timing].count > 0) {
        runs.add({.count = 1, .mean = point->timings[timing].mean});
      }
    }
    version.times.push_back(runs.count > 0 ? std::optional(std::exp(runs.mean)) : std::nullopt);
  }
  return version;
}

class StepFinder {
 public:
  StepFinder(const Series& series, double threshold_percent)
      : series_(series), threshold_percent_(threshold_percent) {
    // Group the runs by stack, so that two stacks that alternate make only one step.
    std::vector<std::size_t> order;
    std::vector<std::vector<const Point*>> by_stack(series.stacks.size());
    for (const Point& point : series.points) {
      if (by_stack[point.stack].empty()) {
        order.push_back(point.stack);
      }
      by_stack[point.stack].push_back(&point);
    }
    for (const std::size_t stack : order) {
      versions_.push_back(version_of(series, by_stack[stack]));
      points_.insert(points_.end(), by_stack[stack].begin(), by_stack[stack].end());
    }
    // A timing is tested at most twice at each point.
    error_rate_ = overall_error_rate /
                  static_cast<double>(std::max<std::size_t>(series.timing_names.size(), 1) * 2 *
                                      std::max<std::size_t>(points_.size() - 1, 1));
  }

  History find() {
    for (std::size_t timing = 0; timing < series_.timing_names.size(); ++timing) {
      follow_timing(timing);
    }
    for (std::size_t index = 0; index < series_.case_names.size(); ++index) {
      follow_case(index);
    }
    return {series_.title,
            points_.size(),
            versions_,
            transformed(steps_, [](auto& step) { return step.second; }),
            series_.timing_names,
            series_.is_simulated};
  }

 private:
  /// The step between two readings. A new stack's step is at its first run, even if that run lacks
  /// the timing or the case.
  Step& step_between(std::size_t before, std::size_t place) {
    const std::size_t new_stack = points_[place]->stack;
    while (points_[before]->stack != new_stack && points_[place - 1]->stack == new_stack) {
      --place;
    }
    const auto [entry, is_new] = steps_.try_emplace(place);
    if (is_new) {
      const Series::Software& stack = series_.stacks[points_[place]->stack];
      entry->second = {
          points_[place]->date, stack.versions,
          stack_changes(series_.stacks[points_[place - 1]->stack].facts, stack.facts).lines};
    }
    return entry->second;
  }

  SpeedChange change_between(const Level& before, const Level& after) const {
    if (std::abs(after.times.mean - before.times.mean) <= std::log1p(threshold_percent_ / 100)) {
      return {};  // Too small to be a step, so skip the slow interval computation.
    }
    const RatioEstimate time =
        allow_for_machine(estimate_ratio(before.times, after.times, error_rate_),
                          before.machine_noise, after.machine_noise);
    return {.time = time,
            .verdict = judge(time.interval, threshold_percent_),
            .times = ComparedTimes::of(before.times, after.times)};
  }

  /// Binary segmentation: splits one stack's runs where they differ most, while that is a step.
  void add_levels(Readings readings, std::vector<Level>& levels) const {
    const LogSummary all = means_of(readings);
    std::size_t best = 0;
    double best_score = 0;
    double excess = 0;
    for (std::size_t head = 1; head + min_runs_per_level <= readings.size(); ++head) {
      excess += readings[head - 1].rounds.mean - all.mean;
      const double score = excess * excess / static_cast<double>(head * (readings.size() - head));
      if (head >= min_runs_per_level && score > best_score) {
        best = head;
        best_score = score;
      }
    }
    if (best > 0 && change_between(level_of(readings.first(best)), level_of(readings.subspan(best)))
                        .is_step()) {
      add_levels(readings.first(best), levels);
      add_levels(readings.subspan(best), levels);
    } else {
      levels.push_back(level_of(readings));
    }
  }

  std::vector<Level> levels_of(std::size_t timing) const {
    std::vector<Level> levels;
    std::vector<Reading> readings;
    for (std::size_t place = 0; place < points_.size(); ++place) {
      const Point& point = *points_[place];
      if (timing < point.timings.size() && point.timings[timing].count > 0) {
        readings.push_back({place, &point, point.timings[timing]});
      }
      if (!readings.empty() &&
          (place + 1 == points_.size() || points_[place + 1]->stack != point.stack)) {
        add_levels(readings, levels);
        readings.clear();
      }
    }
    return levels;
  }

  void follow_timing(std::size_t timing) {
    const std::vector<Level> levels = levels_of(timing);
    std::size_t last_step = 0;
    for (std::size_t i = 1; i < levels.size(); ++i) {
      SpeedChange change = change_between(levels[i - 1], levels[i]);
      const bool is_sudden = change.is_step();
      if (!is_sudden) {
        change = change_between(levels[last_step], levels[i]);
      }
      if (change.is_step()) {
        change.id = series_.timing_names[timing];
        Step& step = step_between(levels[i - 1].place, levels[i].place);
        (is_sudden ? step.speeds : step.gradual).push_back(change);
        last_step = i;
      }
    }
  }

  void follow_case(std::size_t index) {
    std::optional<bool> was_failing;
    std::size_t last_place = 0;
    for (std::size_t place = 0; place < points_.size(); ++place) {
      const std::vector<Outcome>& outcomes = points_[place]->outcomes;
      const Outcome outcome = index < outcomes.size() ? outcomes[index] : Outcome::skipped;
      const bool fails = outcome == Outcome::failed || outcome == Outcome::known;
      if (!fails && outcome != Outcome::passed) {
        continue;
      }
      if (was_failing.value_or(fails) != fails) {
        Step& step = step_between(last_place, place);
        (fails ? step.newly_failing : step.newly_passing)
            .push_back({series_.case_names[index], outcome});
      }
      was_failing = fails;
      last_place = place;
    }
  }

  const Series& series_;
  double threshold_percent_;
  double error_rate_ = overall_error_rate;
  std::vector<const Point*> points_;
  std::vector<Version> versions_;
  std::map<std::size_t, Step> steps_;
};

}  // namespace

History find_steps(const Series& series, double threshold_percent) {
  return StepFinder(series, threshold_percent).find();
}

}  // namespace gpuvet
