#include "runner/ab.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/compare/pairing.h"
#include "runner/measuring.h"
#include "runner/workload/feature_gaps.h"

namespace gpuvet {
namespace {

constexpr int min_pairs = 8;
/// After each of these numbers of pairs, the benchmarks with a clear verdict are dropped. Each such
/// look at the data can err, so the looks share the error rate. The budget may end the last early.
constexpr std::array looks{8, 16, 32, 128};
constexpr double default_ab_budget_seconds = 3;
/// The order of the two sides' samples. With ABBA, a linear drift affects both equally.
constexpr std::array<std::size_t, 8> sample_order{0, 1, 1, 0, 0, 1, 1, 0};

/// The worker of one side. Each pair of processes has two of these.
class AbWorker : Immovable {
 public:
  AbWorker(Result& result, int pair, bool shares_device)
      : result_(result),
        run_(result.runs.front()),
        pair_(pair),
        worker_(job(shares_device), [this](const Message& message) { handle(message); }) {
    record_exit(worker_.run());
  }

  const std::vector<std::string>& plan() const { return plan_; }
  bool is_alive() const { return is_alive_; }

  bool has_given_up(const std::string& id) const {
    return std::ranges::any_of(run_.measurements, [&](const Measurement& measurement) {
      return measurement.check.id == id && measurement.check.outcome != Outcome::passed;
    });
  }

  void take_sample(const std::string& id) {
    if (is_alive_ && !has_given_up(id)) {
      last_case_ = id;
      record_exit(worker_.request(id));
    }
  }

  void finish() {
    if (is_alive_) {
      last_case_.clear();
      record_exit(worker_.request(""));
    }
  }

 private:
  WorkerJob job(bool shares_device) const {
    WorkerJob job = bench_job(run_, result_.settings);
    job.task.serve = true;
    job.task.peers = shares_device ? 1 : 0;
    return job;
  }

  void handle(const Message& message) {
    if (const auto* plan = std::get_if<message::Plan>(&message)) {
      plan_ = plan->ids;
    } else if (const auto* loaded = std::get_if<message::Loaded>(&message)) {
      changed_stack_ = check_same_stack(run_, loaded->device_stacks);
    }
    record_measurement(message, pair_, run_);
  }

  void record_exit(const std::optional<WorkerExit>& end) {
    is_alive_ = !end && !changed_stack_;
    PlanEnd outcome{.unusable = changed_stack_};
    if (end && end->diagnostic) {
      if (!last_case_.empty()) {
        handle(CaseResult{last_case_, Outcome::failed, death_message(*end->diagnostic),
                          finding_class::crash});
      } else if (end->died && !plan_.empty()) {
        outcome.failure_at_exit = death_message(*end->diagnostic);
      } else {
        outcome.unusable = end->diagnostic;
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
  SupervisedWorker worker_;
};

class AbTest {
 public:
  AbTest(Result& a, Result& b, const std::vector<std::string>& only, Progress& progress)
      : sides_{&a, &b}, config_(b.settings), only_(only), progress_(progress) {}

  RunComparison run() {
    int pairs = 0;
    do {
      run_pair(pairs++);
      if (std::ranges::count(looks, pairs) > 0) {
        drop_settled_cases();
      }
    } while (!open_cases_.empty() && pairs < looks.back() && sides_[0]->unusable.empty() &&
             sides_[1]->unusable.empty() && (pairs < min_pairs || time_left() > latest_pair_time_));
    progress_.erase();
    progress_.finish(fmt::format("timed {} in turns for {:.1f} s, in {} of processes",
                                 count_of(cases_, "case"), watch_.elapsed().count(),
                                 count_of(pairs, "pair")));
    for (Result* side : sides_) {
      mark_requested(config_, side->runs.front());
    }
    set_aside_feature_gaps(*sides_[0], *sides_[1]);
    RunComparison comparison = compare_sides();
    if (unmatched_cases_ > 0) {
      comparison.cautions.push_back(
          fmt::format("left out {} of the first target that the second does not have",
                      count_of(unmatched_cases_, "case")));
    }
    return comparison;
  }

 private:
  const Run& run_of(std::size_t side) const { return sides_[side]->runs.front(); }
  Seconds time_left() const { return budget_ * cases_ - watch_.elapsed(); }

  void run_pair(int pair) {
    const Stopwatch watch;
    // The sides take turns at being the first to allocate memory and to run.
    const std::size_t first = pair % 2;
    const bool shares_device = is_same_card(run_of(0), run_of(1));
    std::array<AbWorker, 2> workers{AbWorker(*sides_[first], pair, shares_device),
                                    AbWorker(*sides_[1 - first], pair, shares_device)};
    const auto both_alive = [&] { return std::ranges::all_of(workers, &AbWorker::is_alive); };
    if (pair == 0 && both_alive()) {
      choose_cases(workers[0].plan(), workers[1].plan());
    }
    for (const std::string& id : std::vector(open_cases_)) {
      if (!both_alive()) {
        break;
      }
      // The timing ends when both the minimum number of pairs and the budget are used up.
      const double done =
          std::min(fraction_done(pair, min_pairs), watch_.elapsed() / (budget_ * cases_));
      progress_.update(
          run_of(1), done,
          fmt::format("pair {}, {}: {}", pair + 1, describe_time_left(time_left()), id));
      for (const std::size_t side : sample_order) {
        workers[side].take_sample(id);
      }
      if (workers[0].has_given_up(id) || workers[1].has_given_up(id)) {
        std::erase(open_cases_, id);
      }
    }
    std::ranges::for_each(workers, &AbWorker::finish);
    latest_pair_time_ = watch.elapsed();
  }

  void choose_cases(const std::vector<std::string>& of_a, const std::vector<std::string>& of_b) {
    std::ranges::copy_if(of_a, std::back_inserter(open_cases_), [&](const std::string& id) {
      return std::ranges::count(of_b, id) > 0 && !id.starts_with(roof_prefix) &&
             (only_.empty() || std::ranges::count(only_, id) > 0);
    });
    cases_ = open_cases_.size();
    unmatched_cases_ = std::ranges::count_if(of_a, [&](const std::string& id) {
      return std::ranges::count(of_b, id) == 0 && !id.starts_with(roof_prefix);
    });
    if (cases_ == 0) {
      throw UsageError(
          "the two targets have no case in common; choose some with --shapes or --shape");
    }
  }

  RunComparison compare_sides() const {
    const std::size_t totals = totals_of(parts_of(config_), run_of(1)).size();
    ComparisonOptions options = ComparisonOptions::sharing(
        config_.threshold_percent, cases_ * looks.size(), totals * looks.size());
    options.interleaved = true;
    return compare_runs({sides_[0], &run_of(0)}, {sides_[1], &run_of(1)}, options);
  }

  void drop_settled_cases() {
    const std::set<std::string> unsettled =
        timings_behind(compare_sides(), &SpeedChange::needs_more_rounds);
    std::erase_if(open_cases_, [&](const std::string& id) { return !unsettled.contains(id); });
  }

  std::array<Result*, 2> sides_;
  const RunConfig& config_;
  const std::vector<std::string>& only_;
  Seconds budget_{config_.budget_seconds.value_or(default_ab_budget_seconds)};
  Progress& progress_;
  Stopwatch watch_;
  Seconds latest_pair_time_{};
  std::size_t cases_ = 0;
  std::size_t unmatched_cases_ = 0;
  std::vector<std::string> open_cases_;
};

}  // namespace

RunComparison measure_interleaved(Result& a, Result& b, Progress& progress,
                                  const std::vector<std::string>& only) {
  reject_simulated_with_real(a, b);
  RunComparison comparison = AbTest(a, b, only, progress).run();
  comparison.against = a.runs.front().label;
  return comparison;
}

}  // namespace gpuvet
