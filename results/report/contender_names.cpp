#include <functional>

#include <fmt/format.h>

#include "core/text.h"
#include "results/hardware.h"
#include "results/report/lineup.h"
#include "results/timing_table.h"

namespace gpuvet {

void give_names(std::vector<Contender>& contenders) {
  using Trait = std::function<std::string(const Contender&)>;
  const std::array<Trait, 11> traits{
      [](const Contender& c) { return c.is_simulated() ? "(simulated)" : ""; },
      [](const Contender& c) { return "on " + c.run.rig.device.name; },
      [&](const Contender& c) {
        const bool name_is_ambiguous = std::ranges::any_of(contenders, [&](const Contender& other) {
          return other.run.target.name == c.run.target.name &&
                 other.run.rig.device.name == c.run.rig.device.name &&
                 !is_same_hardware(other.run, c.run);
        });
        return name_is_ambiguous ? '[' + HardwareSpec::of(c.run).describe() + ']' : "";
      },
      [](const Contender& c) {
        return c.run.rig.stack.libraries.empty() ? "" : c.run.rig.stack.libraries.front().version;
      },
      [](const Contender& c) { return "driver " + c.run.rig.stack.kernel_driver; },
      [](const Contender& c) { return "at " + c.result().context.host_name; },
      [](const Contender& c) { return fmt::format("device {}", c.run.rig.device.index); },
      [](const Contender& c) {
        return c.algorithms ? fmt::format("best of {}", *c.algorithms) : "";
      },
      [](const Contender& c) { return count_of(c.result().context.num_cpus, "core"); },
      [](const Contender& c) { return describe_setup(c.run.setup); },
      [&](const Contender& c) { return fmt::format("[{}]", &c - contenders.data() + 1); }};
  for (Contender& contender : contenders) {
    const bool is_side = contender.run.label.find('=') == 1;  // Of `ab`.
    contender.run.label =
        contender.run.label.substr(0, is_side ? 2 : 0) + contender.run.target.name;
  }
  for (const Trait& trait : traits) {
    std::map<std::string, std::set<std::string>> values;
    for (const Contender& contender : contenders) {
      values[contender.name()].insert(trait(contender));
    }
    for (Contender& contender : contenders) {
      if (values[contender.name()].size() > 1 && !trait(contender).empty()) {
        contender.run.label += ' ' + trait(contender);
      }
    }
  }
}

std::size_t find_contender(const std::vector<Contender>& contenders, const std::string& word) {
  std::vector<std::string> names;
  std::vector<std::string> matches;
  std::size_t match = 0;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const Contender& one = contenders[i];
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
