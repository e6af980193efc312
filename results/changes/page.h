#pragma once

// The body of a change report for people, as blocks of plain text. HTML, Markdown and the terminal
// print the same blocks, and each escapes them in its own way.

#include <variant>

#include "core/lists.h"
#include "core/text/text_table.h"
#include "results/changes/change_report.h"
#include "results/sequences.h"
#include "results/terminal/color.h"

namespace gpuvet::page {

struct Heading {
  int level;  // 2 to 4. The report's title is level 1.
  std::string text;
};

struct Paragraph {
  std::string text;
};

struct List {
  std::vector<std::string> items;
};

struct Preformatted {
  std::string text;
};

struct Table {
  TextTable cells;
  std::size_t text_columns = 0;  // These come first. The rest hold numbers.
  std::vector<Tone> tones;       // One for each row after the headings, or none.
  std::string folded_under;      // If not empty, only this text shows until the reader opens it.
};

using Block = std::variant<Heading, Paragraph, List, Preformatted, Table>;
using Blocks = std::vector<Block>;

Blocks blocks_of(const ChangeReport& report);

/// Each distinct value that `values_of` gives for a run, in order, with the labels of those runs.
auto labels_by_value(const std::vector<RunComparison>& runs, const auto& values_of) {
  using Value = std::ranges::range_value_t<decltype(std::invoke(values_of, runs.front()))>;
  std::vector<std::pair<Value, std::vector<std::string>>> entries;
  for (const RunComparison& run : runs) {
    for (const Value& value : std::invoke(values_of, run)) {
      auto& entry = find_or_add(entries, [&](const auto& one) { return one.first == value; });
      entry.first = value;
      append_new(entry.second, run.label);
    }
  }
  return entries;
}

// page_tables.cpp. Each returns no block if it has nothing to show.

/// Two columns, for the old side and the new: the hosts, devices, software and dates.
Blocks machine_table(const std::vector<RunComparison>& runs);
/// A row for each run, with its numbers of changed checks and of timings by outcome.
Blocks overview_table(const std::vector<RunComparison>& runs);
Blocks total_tables(const std::vector<RunComparison>& runs);
Blocks check_tables(const std::vector<RunComparison>& runs);
/// The regressions come first.
Blocks timing_tables(const std::vector<RunComparison>& runs, double threshold_percent);
Blocks version_tables(const History& history);

}  // namespace gpuvet::page
