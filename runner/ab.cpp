#include "runner/ab.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/compare/pairing.h"
#include "runner/measuring.h"
#include "runner/survey.h"

namespace gpuvet {
namespace {

constexpr int fewest_pairs = 8;
/// The numbers of pairs at which settled cases are dropped. Each look is a chance to be wrong, so
/// they share the error rate; the last comes earlier if the budget ends.
constexpr std::array looks{8, 16, 32, 128};
constexpr Seconds default_ab_budget{3};
/// A steady drift adds the same to both.
constexpr std::array<std::size_t, 8> turns{0, 1, 1, 0, 0, 1, 1, 0};

/// One side's worker, for one pair of processes.
class ReportEntry : Immovable {
 public:
  ReportEntry(Result& result, int pair, bool shares_device, Timeout timeout)
      : result_(result),
        run_(result.runs.front()),
        pair_(pair),
        worker_(job(shares_device, timeout), [this](const Message& message) { take(message); }) {
    note(worker_.run());
  }

  const std::vector<std::string>& plan() const { return plan_; }
  bool is_alive() const { return is_alive_; }

  bool has_given_up(const std::string& id) const {
    return std::ranges::any_of(run_.measurements, [&](const Measurement& measurement) {
      return measurement.check.id == id && measurement.check.outcome != Outcome::passed;
    });
  }

  void take_slice(const std::string& id) {
    if (is_alive_ && !has_given_up(id)) {
      last_case_ = id;
      note(worker_.order(id));
    }
  }

  void finish() {
    if (is_alive_) {
      last_case_.clear();
      note(worker_.order(""));
    }
  }

 private:
  WorkerJob job(bool shares_device, Timeout timeout) const {
    WorkerJob job = bench_job(run_, result_.settings, timeout);
    job.arguments.insert(job.arguments.end(),
                         {"--serve", shares_device ? "--peers=1" : "--peers=0"});
    return job;
  }

  void take(const Message& message) {
    if (const auto* plan = std::get_if<message::Plan>(&message)) {
      plan_ = plan->ids;
    } else if (const auto* loaded = std::get_if<message::Loaded>(&message)) {
      changed_stack_ = check_same_stack(run_, loaded->device_stacks);
    }
    take_measurement(message, pair_, run_);
  }

  void note(const std::optional<WorkerEnd>& end) {
    is_alive_ = !end && !changed_stack_;
    PlanEnd outcome{.unusable = changed_stack_};
    if (end && end->problem) {
      if (!last_case_.empty()) {
        take(CaseResult{last_case_, Outcome::failed, death_message(*end->problem),
                        finding_class::crash});
      } else if (end->died && !plan_.empty()) {
        outcome.failure_at_exit = death_message(*end->problem);
      } else {
        outcome.unusable = end->problem;
      }
    }
    record_plan_end(outcome, "bench", run_, result_);
  }

  Result& result_;
  Run& run_;
  int pair_;
  std::vector<std::string> plan_;
  std::optional<Diagnostic> changed_stack_;
  std::string last_case_;
  bool is_alive_ = false;
  Supervision worker_;
};

class ComparisonGroup {
 public:
  ComparisonGroup(Result& a, Result& b, const AbRequest& request, Progress& progress)
      : sides_{&a, &b},
        request_(request),
        budget_(request.sweep.budget.value_or(default_ab_budget)),
        progress_(progress) {
    for (Result* side : sides_) {
      record_settings(request.sweep, side->settings);
    }
  }

  RunComparison run() {
    int pairs = 0;
    do {
      run_pair(pairs++);
      if (std::ranges::count(looks, pairs) > 0) {
        drop_settled_cases();
      }
    } while (!open_cases_.empty() && pairs < looks.back() && sides_[0]->unusable.empty() &&
             sides_[1]->unusable.empty() &&
             (pairs < fewest_pairs || time_left() > latest_pair_time_));
    progress_.finish(fmt::format("timed {} in turns for {:.1f} s, in {} of processes",
                                 count_of(cases_, "case"), watch_.elapsed().count(),
                                 count_of(pairs, "pair")));
    for (Result* side : sides_) {
      mark_requested(request_.sweep, side->runs.front());
    }
    RunComparison comparison = compare_sides();
    if (lone_cases_ > 0) {
      comparison.cautions.push_back(
          fmt::format("{} of the first target left out, which the second does not have",
                      count_of(lone_cases_, "case")));
    }
    return comparison;
  }

 private:
  const Run& run_of(std::size_t side) const { return sides_[side]->runs.front(); }
  Seconds time_left() const { return budget_ * cases_ - watch_.elapsed(); }

  void run_pair(int pair) {
    const Stopwatch watch;
    // Neither is always the first to get its memory, or the first to run.
    const std::size_t first = pair % 2;
    const bool shares_device = is_same_card(run_of(0), run_of(1));
    std::array<ReportEntry, 2> contenders{
        ReportEntry(*sides_[first], pair, shares_device, request_.timeout),
        ReportEntry(*sides_[1 - first], pair, shares_device, request_.timeout)};
    const auto both_alive = [&] { return std::ranges::all_of(contenders, &ReportEntry::is_alive); };
    if (pair == 0 && both_alive()) {
      choose_cases(contenders[0].plan(), contenders[1].plan());
    }
    for (const std::string& id : std::vector(open_cases_)) {
      if (!both_alive()) {
        break;
      }
      progress_.update(
          fmt::format("pair {}, {}: {}", pair + 1, describe_time_left(time_left()), id));
      for (const std::size_t turn : turns) {
        contenders[turn].take_slice(id);
      }
      if (contenders[0].has_given_up(id) || contenders[1].has_given_up(id)) {
        std::erase(open_cases_, id);
      }
    }
    std::ranges::for_each(contenders, &ReportEntry::finish);
    latest_pair_time_ = watch.elapsed();
  }

  void choose_cases(const std::vector<std::string>& of_a, const std::vector<std::string>& of_b) {
    std::ranges::copy_if(of_a, std::back_inserter(open_cases_), [&](const std::string& id) {
      return std::ranges::count(of_b, id) > 0 && !id.starts_with(roof_prefix) &&
             (request_.only.empty() || std::ranges::count(request_.only, id) > 0);
    });
    cases_ = open_cases_.size();
    lone_cases_ = std::ranges::count_if(of_a, [&](const std::string& id) {
      return std::ranges::count(of_b, id) == 0 && !id.starts_with(roof_prefix);
    });
    if (cases_ == 0) {
      throw UsageError(
          "the two targets have no case in common; choose some with --shapes or --shape");
    }
  }

  RunComparison compare_sides() const {
    const double error_rate =
        overall_error_rate / static_cast<double>(std::max<std::size_t>(cases_, 1) * looks.size());
    return compare_runs({sides_[0], &run_of(0)}, {sides_[1], &run_of(1)},
                        {request_.threshold_percent, error_rate, true});
  }

  void drop_settled_cases() {
    const std::vector<SpeedChange> speeds = compare_sides().speeds;
    std::erase_if(open_cases_, [&](const std::string& id) {
      const auto speed = std::ranges::find(speeds, id, &SpeedChange::id);
      return speed == speeds.end() || speed->verdict != SpeedVerdict::inconclusive ||
             speed->doubt != Doubt::none;
    });
  }

  std::array<Result*, 2> sides_;
  const AbRequest& request_;
  Seconds budget_;
  Progress& progress_;
  Stopwatch watch_;
  Seconds latest_pair_time_{};
  std::size_t cases_ = 0;
  std::size_t lone_cases_ = 0;
  std::vector<std::string> open_cases_;
};

}  // namespace

Result survey_one(TargetRequest request, const std::string& target, Timeout timeout,
                  Progress& progress) {
  request.targets = {target};
  request.requirements.clear();
  Result result = survey(request, Purpose::test, timeout, progress);
  std::erase_if(result.unusable, [](const UnusableTarget& unusable) {
    return !unusable.required && !unusable.is_finding();  // Such as a processor's own graphics.
  });
  // With a card that fails, the first that works need not be the other side's first.
  result.runs.resize(result.unusable.empty() ? std::min<std::size_t>(result.runs.size(), 1) : 0);
  for (Run& run : result.runs) {
    run.label = to_string(run.target);
  }
  return result;
}

RunComparison measure_in_turns(Result& a, Result& b, const AbRequest& request, Progress& progress) {
  require_same_world(a, b);
  RunComparison comparison = ComparisonGroup(a, b, request, progress).run();
  comparison.against = a.runs.front().label;
  return comparison;
}

}  // namespace gpuvet
