#include "sim/launcher/summary.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

struct Totals {
  std::size_t processes = 0;
  std::size_t uncounted = 0;
  std::size_t leaks = 0;
  std::size_t misuses = 0;
  std::string details;
};

std::string with_repeats(const std::string& text, std::size_t times) {
  return fmt::format("  {}{}\n", text, times > 1 ? fmt::format(" ({} times)", times) : "");
}

/// Lists each distinct text once, with its count, in order of first appearance.
std::string list_once(std::string_view kind, const std::string& process,
                      const std::vector<std::string>& texts) {
  std::map<std::string, std::size_t> repeats;
  for (const std::string& text : texts) {
    ++repeats[text];
  }
  std::string lines;
  for (const std::string& text : texts) {
    if (const std::size_t times = std::exchange(repeats[text], 0); times != 0) {
      lines += with_repeats(fmt::format("{} in {}: {}", kind, process, text), times);
    }
  }
  return lines;
}

void add_report(Totals& totals, const ProcessReport& report) {
  ++totals.processes;
  totals.leaks += report.leaks.size();
  totals.misuses += report.misuses.size();
  totals.details += list_once("not simulated", report.process, report.unsimulated_calls) +
                    list_once("misuse", report.process, report.misuses) +
                    list_once("leak", report.process, report.leaks);
  if (!report.counted) {
    ++totals.uncounted;
    totals.details += fmt::format(
        "  not counted: {} died, skipped its exit handlers or still runs\n", report.process);
  }
}

std::string count_processes(std::size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "process" : "processes");
}

/// Says "0 leaks" only if every process was counted.
std::string describe_leaks(const Totals& totals) {
  std::string counted = count_of(totals.leaks, "leak");
  if (totals.uncounted == 0) {
    return counted;
  }
  return fmt::format("{} ({} died before being counted)",
                     totals.leaks == 0 ? "leaks unknown" : "at least " + counted,
                     count_processes(totals.uncounted));
}

}  // namespace

std::string summarize(const std::vector<ProcessReport>& reports, bool quiet) {
  Totals totals;
  for (const ProcessReport& report : reports) {
    add_report(totals, report);
  }
  if (quiet && totals.details.empty()) {
    return "";
  }
  if (totals.processes == 0) {
    return "sim: no process used the simulated libraries\n";
  }
  return fmt::format("sim: {} used the simulated libraries: {}, {}\n{}",
                     count_processes(totals.processes), describe_leaks(totals),
                     count_of(totals.misuses, "misuse"), printable(totals.details));
}

std::string list_calls(const std::vector<ProcessReport>& reports) {
  std::string lines;
  for (const ProcessReport& report : reports) {
    lines += fmt::format("sim: the calls of {}\n", report.process);
    for (auto run = report.trace.begin(); run != report.trace.end();) {
      const auto end = std::find_if(run, report.trace.end(),
                                    [&](const TraceLine& line) { return line.text != run->text; });
      lines += with_repeats((run->is_call ? "" : "  ") + run->text, end - run);
      run = end;
    }
  }
  return printable(lines);
}

}  // namespace gpuvet::sim
