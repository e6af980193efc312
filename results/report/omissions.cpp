#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/rounds.h"
#include "results/health/tested_cards.h"
#include "results/report/fp8_names.h"
#include "results/report/ranking.h"
#include "results/sequences.h"
#include "results/terminal/tables.h"

namespace gpuvet {
namespace {

using Sentences = std::vector<std::string>;

void note_shapes(const Report& report, const ComparisonGroup& group, Sentences& sentences) {
  std::vector<std::string> shapes;
  for (const ComparisonGroup::Row& row : group.rows) {
    if (!row.is_common()) {
      shapes.push_back(row.shape);
    }
  }
  std::vector<std::string> gaps;
  for (std::size_t i = 0; i < group.columns.size(); ++i) {
    const auto lacks = [&](const ComparisonGroup::Row& row) { return !row.timings[i]; };
    if (const auto lacking = std::ranges::count_if(group.rows, lacks); lacking > 0) {
      gaps.push_back(fmt::format("{} lacks {}", report.entry_of(group, i).name(), lacking));
    }
  }
  if (!shapes.empty()) {
    sentences.push_back(fmt::format(
        "{}: the summary leaves out {} of {} ({}), since {}.", group.title(), shapes.size(),
        count_of(group.rows.size(), "shape"), abbreviated_list(shapes), abbreviated_list(gaps)));
  }
}

bool has_timing(const ReportEntry& entry) {
  return std::ranges::any_of(entry.run.measurements, [](const Measurement& timing) {
    return timing.is_plain_gemm() && !timing.samples.empty();
  });
}

void note_kinds_of_work(const Report& report, Sentences& sentences) {
  std::vector<std::string> with_layers;
  std::vector<std::string> with_gemms;
  for (const ReportEntry& entry : report.entries) {
    if (has_timing(entry)) {
      (has_layers(entry.run) ? with_layers : with_gemms).push_back(entry.name());
    }
  }
  if (!with_layers.empty() && !with_gemms.empty()) {
    sentences.push_back(fmt::format(
        "The layers of {} are not compared with the GEMMs of {}, since ggml may round the "
        "activations and sums of any type.",
        abbreviated_list(with_layers), abbreviated_list(with_gemms)));
  }
}

void note_absent(const Report& report, const std::string& dtype, Sentences& sentences) {
  std::vector<std::string> titles;
  std::set<std::size_t> present;
  bool of_layers = false;
  std::string type_name;
  for (const ComparisonGroup& group : report.groups) {
    if (group.work.dtype == dtype) {
      titles.push_back(group.title());
      of_layers = group.work.is_layer;
      type_name = group.type_name();
      std::ranges::for_each(group.columns, [&](auto& column) { present.insert(column.entry); });
      present.insert(group.disqualified.begin(), group.disqualified.end());
    }
  }
  if (titles.size() > 1) {
    sentences.push_back(
        fmt::format("These were timed under different conditions, so they are not compared: {}.",
                    join(titles, "; ")));
  }
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < report.entries.size(); ++i) {
    const ReportEntry& entry = report.entries[i];
    // note_kinds_of_work() says this once for all the types.
    const bool does_other_work = has_layers(entry.run) != of_layers && has_timing(entry);
    if (!present.contains(i) && !is_health_only(entry.result()) && !does_other_work) {
      absent.push_back(entry.name());
    }
  }
  if (!absent.empty()) {
    sentences.push_back(fmt::format("{}: no timing from {}.", type_name, abbreviated_list(absent)));
  }
}

void note_uneven_tuning(const Report& report, const ComparisonGroup& group, Sentences& sentences) {
  std::vector<std::string> efforts;
  std::vector<std::int64_t> counts;
  for (std::size_t i = 0; i < group.columns.size(); ++i) {
    const ReportEntry& entry = report.entry_of(group, i);
    if (const std::int64_t tried = entry.algorithms.value_or(0); tried > 0) {
      append_new(counts, tried);
      efforts.push_back(fmt::format("{} tried {}", entry.name(), count_of(tried, "algorithm")));
    }
  }
  if (counts.size() > 1) {
    append_new(sentences, fmt::format("The tuning is uneven: {}.", abbreviated_list(efforts)));
  }
}

void note_interference(const ReportEntry& entry, Sentences& sentences) {
  std::map<std::string_view, std::size_t> counts;
  for (const Measurement& timing : entry.run.measurements) {
    if (timing.is_plain_gemm() && !describe_interference(timing).empty()) {
      ++counts[describe_interference(timing)];
    }
  }
  if (const auto slowed = std::ranges::count_if(entry.run.measurements, has_launches_timed);
      slowed > 0) {
    sentences.push_back(fmt::format("{}: launch overhead could not be excluded from {}.",
                                    entry.name(), count_of(slowed, "timing")));
  }
  for (const auto& [reason, total] : counts) {
    sentences.push_back(
        fmt::format("{}: {} left out, since {}.", entry.name(), count_of(total, "timing"), reason));
  }
}

}  // namespace

std::vector<std::string> omissions_of(const Report& report) {
  Sentences sentences;
  std::vector<std::string> dtypes;
  for (const ComparisonGroup& group : report.groups) {
    note_shapes(report, group, sentences);
    note_uneven_tuning(report, group, sentences);
    append_new(dtypes, group.work.dtype);
  }
  note_kinds_of_work(report, sentences);
  for (const std::string& dtype : dtypes) {
    note_absent(report, dtype, sentences);
    if (const std::string ocp = ocp_name(dtype); ocp != dtype) {
      sentences.push_back(
          fmt::format("{} and {} are ranked separately, since one target ran both.", ocp, dtype));
    }
  }
  std::vector<std::string> unchecked;
  for (const ReportEntry& entry : report.entries) {
    note_interference(entry, sentences);
    if (entry.run.cases.empty() && !entry.run.measurements.empty()) {
      unchecked.push_back(entry.name());
    }
  }
  if (!unchecked.empty()) {
    sentences.push_back(
        fmt::format("Conformance was not run on {}. Only the timed outputs were checked.",
                    abbreviated_list(unchecked)));
  }
  if (report.superseded_entries > 0) {
    sentences.push_back(
        fmt::format("The rankings leave out {}; see the history in the HTML report.",
                    count_of(report.superseded_entries, "earlier stack")));
  }
  return sentences;
}

}  // namespace gpuvet
