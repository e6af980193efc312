#include "results/fleet/fleet.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/findings.h"
#include "results/compare/hardware.h"
#include "results/fleet/peer_facts.h"
#include "results/fleet/peer_hardware.h"
#include "results/fleet/peer_times.h"
#include "results/fleet/roster.h"
#include "results/format/result_folder.h"

namespace gpuvet::fleet {
namespace {

/// That a healthy fleet has any device called slow.
constexpr double false_alarm_rate = 0.01;

/// What is wrong with a node whatever its peers are like.
std::vector<Oddity> own_troubles(const Result& result) {
  std::vector<Oddity> troubles;
  const auto add = [&](Trouble trouble, std::string detail) {
    troubles.push_back({trouble, result.context.host_name, std::move(detail)});
  };
  for (const UnusableTarget& unusable : result.unusable) {
    if (unusable.required || unusable.is_finding()) {
      add(unusable.required ? Trouble::unusable : Trouble::wrong,
          summarise(to_string(unusable.target), unusable.problem));
    }
  }
  for (const Run& run : result.runs) {
    if (count(all_checks(run), Outcome::failed) > 0) {
      add(Trouble::wrong, fmt::format("{}: {}", run.label, headline(findings_of(run).front())));
    }
  }
  if (const Verdict verdict = stored_verdict(result);
      troubles.empty() && verdict.code != ExitCode::ok) {
    add(verdict.code == ExitCode::finding      ? Trouble::regressed
        : verdict.code == ExitCode::incomplete ? Trouble::unjudged
                                               : Trouble::unusable,
        verdict.reason);
  }
  return troubles;
}

/// Keeps only what the judgement needs of each result, so that thousands fit in memory.
class Census {
 public:
  void add(const Result& result) {
    nodes_.insert(result.context.host_name);
    fleet_.simulated = fleet_.simulated || result.simulated;
    append_all(fleet_.oddities, own_troubles(result));
    hardware_.add(result);
    std::map<std::string, std::vector<const Run*>> runs_by_hardware;
    for (const Run& run : result.runs) {
      const std::string hardware = describe_hardware(result, run);
      runs_by_hardware[hardware].push_back(&run);
      has_timings_ = has_timings_ || !run.measurements.empty();
      times_[{hardware, run.subject()}][run].add(result.context.host_name, run);
    }
    for (const auto& [hardware, runs] : runs_by_hardware) {
      // By name alone, so that a node in another partition mode shows by its number of devices.
      // Another sweep runs other targets.
      facts_[{hardware, result.settings.sweep}].add(result, runs);
    }
  }

  void add_unread(std::string reason) { fleet_.unread.push_back(std::move(reason)); }

  void expect(const std::set<std::string>& roster) {
    fleet_.expected = roster.size();
    for (const std::string& node : absentees(roster, nodes_)) {
      fleet_.oddities.push_back({Trouble::missing, node, "sent no result that could be read"});
    }
  }

  Fleet judge(double threshold_percent) && {
    fleet_.nodes = nodes_.size();
    double judgements = 0;
    std::vector<std::pair<Key, const PeerTimes*>> peers;
    for (auto& entry : times_) {
      const Key& key = entry.first;
      entry.second.for_each(key.first, [&](const std::string& hardware, const PeerTimes& times) {
        peers.emplace_back(Key{hardware, key.second}, &times);
        judgements += static_cast<double>(times.judgements());
      });
    }
    std::vector<Oddity> all_unjudged;
    for (const auto& [key, times] : peers) {
      auto [group, slow, unjudged] = times->judge(threshold_percent, false_alarm_rate / judgements);
      std::tie(group.hardware, group.target) = key;
      fleet_.groups.push_back(group);
      append_all(fleet_.oddities, slow);
      append_all(all_unjudged, unjudged);
    }
    append_all(fleet_.oddities, hardware_.find_odd());
    for (const auto& [key, facts] : facts_) {
      append_all(fleet_.oddities, facts.find_differing());
    }
    std::set<std::string> named;
    std::ranges::transform(fleet_.oddities, std::inserter(named, named.end()), &Oddity::node);
    // Each node is named once for this, and not where another trouble explains it. A fleet that
    // timed nothing asked for no judgement of speed.
    std::ranges::copy_if(all_unjudged, std::back_inserter(fleet_.oddities), [&](const Oddity& one) {
      return has_timings_ && named.insert(one.node).second;
    });
    std::ranges::stable_sort(fleet_.oddities, [](const Oddity& one, const Oddity& other) {
      return one.trouble != other.trouble ? one.trouble < other.trouble
                                          : version_less(one.node, other.node);
    });
    return std::move(fleet_);
  }

 private:
  using Key = std::pair<std::string, std::string>;

  Fleet fleet_;
  std::set<std::string> nodes_;
  std::map<Key, ByHardware<PeerTimes>> times_;
  std::map<Key, PeerFacts> facts_;
  PeerHardware hardware_;
  bool has_timings_ = false;
};

}  // namespace

Fleet examine(const fs::path& folder, fs::path roster, double threshold_percent) {
  require_folder(folder);
  if (std::error_code ignored; roster.empty() && fs::exists(folder / roster_file_name, ignored)) {
    roster = folder / roster_file_name;
  }
  const auto expected = roster.empty() ? std::set<std::string>() : read_roster(roster);
  const std::vector<fs::path> files = json_files_below(folder);
  if (files.empty() && expected.empty()) {
    throw UsageError(fmt::format("{} holds no result", folder.string()));
  }
  Census census;
  read_results_ahead(files, ResultDetail::times, [&](std::future<Result>& result) {
    try {
      census.add(result.get());
    } catch (const UsageError& error) {
      census.add_unread(error.what());
    }
  });
  if (!expected.empty()) {
    census.expect(expected);
  }
  return std::move(census).judge(threshold_percent);
}

}  // namespace gpuvet::fleet
