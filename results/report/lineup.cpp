#include "results/report/lineup.h"

#include <algorithm>
#include <functional>
#include <span>
#include <unordered_map>

#include <fmt/format.h>

#include "core/dtype.h"
#include "core/lists.h"
#include "core/text.h"
#include "results/findings.h"
#include "results/pairing.h"
#include "results/stack_changes.h"
#include "results/timing_table.h"

namespace gpuvet {
namespace {

constexpr std::size_t most_legible = 12;

bool is_same_place(const RunOfResult& first, const RunOfResult& second) {
  const DeviceInfo& one = first.run->rig.device;
  const DeviceInfo& other = second.run->rig.device;
  return first.run->target.name == second.run->target.name && one.name == other.name &&
         one.uuid == other.uuid && one.index == other.index &&
         first.result->context.host_name == second.result->context.host_name &&
         first.run->rig.stack.simulated == second.run->rig.stack.simulated;
}

bool belongs_to(const Contender& contender, const RunOfResult& run) {
  const RunOfResult& first = contender.sources.front();
  // The two sides of `ab` may have one stack.
  return std::ranges::count(contender.sources, run.result, &RunOfResult::result) == 0 &&
         is_same_place(first, run) && stack_facts(first) == stack_facts(run) &&
         is_set_up_alike(*first.run, *run.run) &&
         (run.run->measurements.empty() ||
          first.result->settings.algorithms == run.result->settings.algorithms);
}

const std::string& date_of(const RunOfResult& run) {
  return run.result->context.date;
}

std::vector<Contender> gather(const std::vector<Result>& results) {
  std::vector<Contender> contenders;
  // Conformance alone holds for a stack however it was timed.
  for (const bool timed : {true, false}) {
    for (const Result& result : results) {
      for (const Run& run : result.runs) {
        if (run.measurements.empty() == timed) {
          continue;
        }
        bool placed = false;
        for (Contender& contender : contenders) {
          if (belongs_to(contender, {&result, &run})) {
            contender.sources.push_back({&result, &run});
            placed = true;
          }
        }
        if (!placed) {
          contenders.push_back({.sources = {{&result, &run}}});
        }
      }
    }
  }
  for (Contender& contender : contenders) {
    std::ranges::stable_sort(contender.sources, {}, [](const RunOfResult& source) {
      return std::pair(source.run->measurements.empty(), date_of(source));
    });
  }
  return contenders;
}

/// Drops the oldest of those that have a successor. Gives their number.
std::size_t thin_out(std::vector<Contender>& contenders) {
  const auto latest = [](const Contender& one) {
    return std::ranges::max(one.sources, {}, date_of);
  };
  std::vector<std::pair<std::string, const Run*>> superseded;
  for (const Contender& one : contenders) {
    if (std::ranges::any_of(contenders, [&](const Contender& other) {
          return is_same_place(latest(one), latest(other)) &&
                 date_of(latest(one)) < date_of(latest(other));
        })) {
      superseded.emplace_back(date_of(latest(one)), one.sources.front().run);
    }
  }
  std::ranges::sort(superseded);
  superseded.resize(
      std::min(superseded.size(), std::max(contenders.size(), most_legible) - most_legible));
  return std::erase_if(contenders, [&](const Contender& one) {
    return std::ranges::count(superseded, one.sources.front().run,
                              [](const auto& entry) { return entry.second; }) > 0;
  });
}

/// A later item takes the place of one with its key, unless that failed or the later was skipped.
template <class Item>
void merge_items(std::vector<Item>& items, const std::vector<Item>& later, auto key_of,
                 auto check_of) {
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < items.size(); ++i) {
    places[key_of(items[i])] = i;
  }
  for (const Item& item : later) {
    const auto place = places.find(key_of(item));
    if (place == places.end()) {
      items.push_back(item);
    } else if (check_of(items[place->second]).outcome != Outcome::failed &&
               check_of(item).outcome != Outcome::skipped) {
      items[place->second] = item;
    }
  }
}

Run merged(const std::vector<RunOfResult>& sources) {
  Run all = *sources.front().run;
  for (const RunOfResult& source : std::span(sources).subspan(1)) {
    merge_items(
        all.cases, source.run->cases, [](const CaseResult& one) { return one.id; },
        std::identity());
    merge_items(
        all.measurements, source.run->measurements,
        [](const Measurement& one) { return one.check.id + ' ' + one.cache_mode; },
        [](const Measurement& one) -> const CaseResult& { return one.check; });
    for (const KernelRecord& kernel : source.run->kernels) {
      add_kernel(all.kernels, kernel);
    }
  }
  return all;
}

/// Each has its target's name, and as much more as tells it from its namesakes.
void give_names(std::vector<Contender>& contenders) {
  using Trait = std::function<std::string(const Contender&)>;
  const std::array<Trait, 9> traits{
      [](const Contender& c) { return c.is_simulated() ? "(simulated)" : ""; },
      [](const Contender& c) { return "on " + c.run.rig.device.name; },
      [](const Contender& c) {
        return c.run.rig.stack.libraries.empty() ? "" : c.run.rig.stack.libraries.front().version;
      },
      [](const Contender& c) { return "driver " + c.run.rig.stack.kernel_driver; },
      [](const Contender& c) { return "at " + c.result().context.host_name; },
      [](const Contender& c) { return fmt::format("device {}", c.run.rig.device.index); },
      [](const Contender& c) {
        return fmt::format("best of {}", c.result().settings.algorithms.value_or(1));
      },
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

/// Unread operands, empty sizes, alpha = 0, and distances or sizes past those of any real matrix.
bool is_corner_case(const CaseResult& check) {
  constexpr std::array signs{"empty",      "unread", "alpha_zero", "_alpha0_", "_cleared",
                             "_untouched", ".far_",  ".huge_",     "x0_"};
  return std::ranges::any_of(signs, [&](const char* sign) {
    return (check.id + '_').find(sign) != std::string::npos ||
           (check.replay + '_').find(sign) != std::string::npos;
  });
}

void add_findings(Contender& contender, std::size_t& count) {
  for (const auto& [result, run] : contender.sources) {
    std::unordered_map<std::string, CaseResult> failures;
    for (const CaseResult& check : all_checks(*run)) {
      if (has_failed(check)) {
        failures.emplace(check.id, check);
      }
    }
    for (const Finding& finding : findings_of(*run)) {
      if (std::ranges::count(contender.findings, headline(finding), &ReportedFinding::headline) >
          0) {
        continue;
      }
      ReportedFinding& reported = contender.findings.emplace_back(
          ReportedFinding{++count, headline(finding), evidence(*result, *run, finding),
                          finding.example.outcome == Outcome::known});
      for (const std::string& id : finding.ids) {
        const std::string dtype = dtype_of_case(id);
        reported.dtypes.insert(dtype);
        if (!reported.is_known && finding.example.finding == finding_class::wrong_result &&
            !dtype.empty() && !is_corner_case(failures.at(id))) {
          reported.disqualifies.insert(dtype);
        }
      }
    }
  }
}

}  // namespace

const ReportedFinding* Contender::finding_that_disqualifies(const std::string& dtype) const {
  const auto found = std::ranges::find_if(
      findings, [&](const ReportedFinding& one) { return one.disqualifies.contains(dtype); });
  return found == findings.end() ? nullptr : &*found;
}

Lineup line_up(const std::vector<Result>& results) {
  Lineup lineup{gather(results)};
  lineup.superseded = thin_out(lineup.contenders);
  std::size_t findings = 0;
  for (Contender& contender : lineup.contenders) {
    contender.run = merged(contender.sources);
    add_findings(contender, findings);
  }
  give_names(lineup.contenders);
  return lineup;
}

std::string dtype_of_case(const std::string& id) {
  const std::string parameter = id.substr(std::min(id.find('/'), id.size() - 1) + 1);
  const std::string word = parameter.substr(0, parameter.find('_'));
  const bool is_type = std::ranges::any_of(names_of(DType{}),
                                           [&](const auto& entry) { return entry.second == word; });
  return is_type ? word : "";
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
