#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/rounds.h"
#include "results/report/standings.h"

namespace gpuvet {
namespace {

using Sentences = std::vector<std::string>;

std::string first_few(std::vector<std::string> names) {
  constexpr std::size_t shown = 4;
  const std::size_t hidden = names.size() - std::min(names.size(), shown);
  names.resize(names.size() - hidden);
  return join(names, ", ") + (hidden > 0 ? fmt::format(" and {} more", hidden) : "");
}

bool takes_part(const ComparisonGroup& contest, std::size_t contender) {
  return std::ranges::count(contest.entrants, contender, &ComparisonGroup::Entrant::contender) >
             0 ||
         std::ranges::count(contest.disqualified, contender) > 0;
}

void note_shapes(const Report& report, const ComparisonGroup& contest, Sentences& sentences) {
  std::vector<std::string> shapes;
  for (const ComparisonGroup::Row& row : contest.rows) {
    if (!row.is_common()) {
      shapes.push_back(row.shape);
    }
  }
  std::vector<std::string> gaps;
  for (std::size_t i = 0; i < contest.entrants.size(); ++i) {
    const auto lacks = [&](const ComparisonGroup::Row& row) { return !row.timings[i]; };
    if (const auto lacking = std::ranges::count_if(contest.rows, lacks); lacking > 0) {
      gaps.push_back(fmt::format("{} lacks {}", report.contender(contest, i).name(), lacking));
    }
  }
  if (!shapes.empty()) {
    sentences.push_back(fmt::format(
        "{}: the summary leaves out {} of {} ({}), since {}.", contest.title(), shapes.size(),
        count_of(contest.rows.size(), "shape"), first_few(shapes), first_few(gaps)));
  }
}

void note_absent(const Report& report, const std::string& dtype, Sentences& sentences) {
  std::vector<std::string> titles;
  for (const ComparisonGroup& contest : report.contests) {
    if (contest.work.dtype == dtype) {
      titles.push_back(contest.title());
    }
  }
  if (titles.size() > 1) {
    sentences.push_back(
        fmt::format("These are unlike work, and are not compared: {}.", join(titles, "; ")));
  }
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < report.lineup.contenders.size(); ++i) {
    if (std::ranges::none_of(report.contests, [&](const ComparisonGroup& contest) {
          return contest.work.dtype == dtype && takes_part(contest, i);
        })) {
      absent.push_back(report.lineup.contenders[i].name());
    }
  }
  if (!absent.empty()) {
    sentences.push_back(fmt::format("{}: no timing from {}.", dtype, first_few(absent)));
  }
}

void note_uneven_tuning(const Report& report, const ComparisonGroup& contest,
                        Sentences& sentences) {
  std::vector<std::string> efforts;
  std::vector<std::int64_t> counts;
  for (std::size_t i = 0; i < contest.entrants.size(); ++i) {
    const ReportEntry& contender = report.contender(contest, i);
    if (const std::int64_t tried = contender.algorithms.value_or(0); tried > 0) {
      append_new(counts, tried);
      efforts.push_back(fmt::format("{} tried {}", contender.name(), count_of(tried, "algorithm")));
    }
  }
  if (counts.size() > 1) {
    append_new(sentences, fmt::format("The tuning is uneven: {}.", first_few(efforts)));
  }
}

void note_doubts(const ReportEntry& contender, Sentences& sentences) {
  std::map<std::string_view, std::size_t> doubts;
  for (const Measurement& timing : contender.run.measurements) {
    if (timing.is_plain_gemm() && !timing.samples.empty() && !doubt_about(timing).empty()) {
      ++doubts[doubt_about(timing)];
    }
  }
  if (const auto slowed = std::ranges::count_if(contender.run.measurements, has_launches_timed);
      slowed > 0) {
    sentences.push_back(fmt::format("{}: the cost of launching could not be kept out of {}.",
                                    contender.name(), count_of(slowed, "timing")));
  }
  for (const auto& [doubt, total] : doubts) {
    sentences.push_back(fmt::format("{}: {} left out, since {}.", contender.name(),
                                    count_of(total, "timing"), doubt));
  }
}

}  // namespace

std::vector<std::string> omissions_of(const Report& report) {
  Sentences sentences;
  std::vector<std::string> dtypes;
  for (const ComparisonGroup& contest : report.contests) {
    note_shapes(report, contest, sentences);
    note_uneven_tuning(report, contest, sentences);
    append_new(dtypes, contest.work.dtype);
  }
  for (const std::string& dtype : dtypes) {
    note_absent(report, dtype, sentences);
    if (std::ranges::count(dtypes, dtype + "fnuz") > 0) {
      sentences.push_back(fmt::format(
          "{0} and {0}fnuz are different formats of FP8, so each has its own summary.", dtype));
    }
  }
  std::vector<std::string> unchecked;
  for (const ReportEntry& contender : report.lineup.contenders) {
    note_doubts(contender, sentences);
    if (contender.run.cases.empty() && !contender.run.measurements.empty()) {
      unchecked.push_back(contender.name());
    }
  }
  if (!unchecked.empty()) {
    sentences.push_back(
        fmt::format("Conformance was not run on {}. Only the timed outputs were checked.",
                    first_few(unchecked)));
  }
  if (report.lineup.superseded > 0) {
    sentences.push_back(fmt::format("Only the history has {}.",
                                    count_of(report.lineup.superseded, "earlier stack")));
  }
  return sentences;
}

}  // namespace gpuvet
