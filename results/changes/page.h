#pragma once

// The body of a change report for people, as blocks of plain text. HTML, Markdown and the terminal
// print the same blocks, and each escapes them in its own way.

#include <variant>

#include "core/text/text_table.h"
#include "results/changes/change_report.h"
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
