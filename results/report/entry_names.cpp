#include <functional>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/result/conditions.h"
#include "results/compare/hardware.h"
#include "results/report/entries.h"

namespace gpuvet {

void assign_names(std::vector<ReportEntry>& entries) {
  using Trait = std::function<std::string(const ReportEntry&)>;
  const std::array<Trait, 11> traits{
      [](const ReportEntry& c) { return c.is_simulated() ? "(simulated)" : ""; },
      [](const ReportEntry& c) { return "on " + c.run.device_stack.device.name; },
      [&](const ReportEntry& c) {
        const bool name_is_ambiguous = std::ranges::any_of(entries, [&](const ReportEntry& other) {
          return other.run.target.name == c.run.target.name &&
                 other.run.device_stack.device.name == c.run.device_stack.device.name &&
                 !is_same_hardware(other.run, c.run);
        });
        return name_is_ambiguous ? '[' + HardwareSpec::of(c.run).describe() + ']' : "";
      },
      [](const ReportEntry& c) {
        return c.run.device_stack.stack.libraries.empty()
                   ? ""
                   : c.run.device_stack.stack.libraries.front().version;
      },
      [](const ReportEntry& c) { return "driver " + c.run.device_stack.stack.kernel_driver; },
      [](const ReportEntry& c) { return "at " + c.result().context.host_name; },
      [](const ReportEntry& c) {
        return fmt::format("device {}", c.run.device_stack.device.index);
      },
      [](const ReportEntry& c) {
        return c.algorithms ? fmt::format("best of {}", *c.algorithms) : "";
      },
      [](const ReportEntry& c) { return count_of(c.result().context.num_cpus, "core"); },
      [](const ReportEntry& c) { return describe_setup(c.run.setup); },
      [&](const ReportEntry& c) { return fmt::format("[{}]", &c - entries.data() + 1); }};
  for (ReportEntry& entry : entries) {
    const bool is_side = entry.run.label.find('=') == 1;  // `ab` labels its sides "A=" and "B=".
    entry.run.label = entry.run.label.substr(0, is_side ? 2 : 0) + entry.run.target.name;
  }
  for (const Trait& trait : traits) {
    std::map<std::string, std::set<std::string>> values;
    for (const ReportEntry& entry : entries) {
      values[entry.name()].insert(trait(entry));
    }
    for (ReportEntry& entry : entries) {
      if (values[entry.name()].size() > 1 && !trait(entry).empty()) {
        entry.run.label += ' ' + trait(entry);
      }
    }
  }
}

std::size_t find_entry(const std::vector<ReportEntry>& entries, const std::string& word) {
  std::vector<std::string> names;
  std::vector<std::string> matches;
  std::size_t match = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const ReportEntry& one = entries[i];
    if (one.name() == word) {
      return i;
    }
    names.push_back(shell_quote(one.name()));
    if (word == one.run.target.name || word == one.sources.front().run->label ||
        word == to_string(one.run.target)) {
      matches.push_back(names.back());
      match = i;
    }
  }
  if (matches.size() != 1) {
    throw UsageError(fmt::format("--against {} names {} in the results; choose from: {}",
                                 shell_quote(word),
                                 matches.empty() ? "no target" : "several targets",
                                 join(matches.empty() ? names : matches, ", ")));
  }
  return match;
}

}  // namespace gpuvet
