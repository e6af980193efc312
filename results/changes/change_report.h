#pragma once

// What `compare`, `ab`, `history`, `bisect` and `run` found to have changed. Every format of their
// reports is printed from this.

#include <array>

#include "core/json/json_text.h"
#include "results/compare/comparison.h"
#include "results/store/history.h"
#include "results/verdict/verdict.h"

namespace gpuvet {

/// One comparison of an old side with a new one, or else the versions of one series of a history.
struct ChangeSection {
  std::string title;  // Empty for the main section of a report.
  std::vector<RunComparison> runs;
  std::optional<History> series;
  bool is_step = false;  // True for a step of the series before it.
};

/// A target that is gone, or else a failure or an unusable target, even if the old side had it too.
struct Defect {
  std::string headline;
  std::string evidence;
};

struct ChangeReport {
  std::string title;
  std::optional<Verdict> verdict;  // `history` has none.
  std::string headline;            // The verdict in words, or else what a history found.
  bool simulated = false;
  double threshold_percent = default_threshold_percent;
  std::vector<ChangeSection> sections;
  std::vector<Defect> defects;
  std::vector<std::string> notes;  // What was left out, and why.
  std::string workload;            // From workload_title(); empty if there is none.
  std::string card_health;         // From HealthHistory::describe().
};

/// A report with no sections. Its title is --title, or else `default_title`.
ChangeReport new_change_report(const RunConfig& config, const std::string& default_title,
                               const Verdict& verdict, bool simulated);

void add_comparison(const Comparison& comparison, ChangeReport& report);

/// The result's failures that are not waived, and the unusable targets that affect its verdict.
std::vector<Defect> defects_of(const Result& result);

/// Adds the new side's defects, its workload, and the calls that gpuvet could not make.
void add_new_result(const Result& result, ChangeReport& report);

ChangeReport history_report(const RunConfig& config, const Archive& archive,
                            const std::vector<History>& histories);

/// Such as "regressed: 4.000 ms -> 4.400 ms, time x 1.10 (1.08 to 1.12)".
std::string describe_change(const SpeedChange& speed);

/// The three ways in which a check can change.
struct CheckChange {
  const char* name;  // Such as "newly failing".
  std::vector<CaseResult> RunComparison::* cases;
  bool is_regression;
};

inline constexpr std::array<CheckChange, 3> check_changes{
    {{"newly failing", &RunComparison::newly_failing, true},
     {"no longer run", &RunComparison::no_longer_run, true},
     {"newly passing", &RunComparison::newly_passing, false}}};

/// Users' scripts depend on the names and order of these columns. New ones go at the end.
inline constexpr std::string_view change_columns =
    "kind,section,target,id,name,outcome,old_microseconds,new_microseconds,ratio,ratio_low,"
    "ratio_high,message,old_software,new_software,old_date,new_date,device,host,simulated";

/// One page that needs no network and no JavaScript.
std::string html_changes(const ChangeReport& report);
/// The same page, cut to fit in a GitHub comment.
std::string markdown_changes(const ChangeReport& report);
/// The same page for a terminal, without its title and headline.
std::string text_changes(const ChangeReport& report);
/// A row for the verdict, and for each failure, total, timing, changed check and time of a version.
std::string csv_changes(const ChangeReport& report);
/// A test suite for each compared run. There is a failure whenever the verdict is not PASS.
std::string junit_changes(const ChangeReport& report);
/// Everything but the verdict, which --json adds for every command alike.
Json json_changes(const ChangeReport& report);

}  // namespace gpuvet
