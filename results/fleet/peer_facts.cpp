#include "results/fleet/peer_facts.h"

#include <set>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/result/conditions.h"
#include "results/compare/stack_changes.h"

namespace gpuvet::fleet {

void PeerFacts::add(const Result& result, const std::vector<const Run*>& runs) {
  std::map<std::string, std::set<std::string>> values{{"gpuvet", {result.version}}};
  std::map<std::string, std::size_t> devices;
  for (const Run* run : runs) {
    ++devices[run->subject()];
    values["the devices' setup"].insert(describe_setup(run->setup));
    for (const auto& [name, fact] : stack_facts({&result, run})) {
      if (fact.kind != StackFact::Kind::path) {  // A job may unpack its libraries anywhere.
        values[name].insert(fact.value);
      }
    }
  }
  NodeFacts& node_facts = nodes_.emplace_back(NodeFacts{result.context.host_name});
  for (auto& [name, set] : values) {
    set.erase("");
    node_facts.facts[name] = join({set.begin(), set.end()}, " and ");
  }
  for (const auto& [target, count] : devices) {
    node_facts.facts["the number of devices for " + target] = std::to_string(count);
  }
}

std::vector<Anomaly> PeerFacts::find_anomalies() const {
  std::set<std::string> names;
  for (const NodeFacts& node_facts : nodes_) {
    for (const auto& [name, value] : node_facts.facts) {
      names.insert(name);
    }
  }
  std::vector<Anomaly> anomalies;
  for (const std::string& name : names) {
    std::map<std::string, std::vector<std::string>> nodes_by_value;
    for (const auto& [node, facts] : nodes_) {
      const auto fact = facts.find(name);
      nodes_by_value[fact == facts.end() || fact->second.empty() ? "none" : fact->second].push_back(
          node);
    }
    const auto size_of = [](const auto& entry) { return entry.second.size(); };
    const auto usual = std::ranges::max_element(nodes_by_value, {}, size_of);
    const bool is_tied = std::ranges::count(nodes_by_value, size_of(*usual), size_of) > 1;
    const std::string peers = is_tied ? "and no single value is the most common"
                                      : fmt::format("where {} of {} have {}", size_of(*usual),
                                                    nodes_.size(), usual->first);
    for (const auto& [value, nodes] : nodes_by_value) {
      if (is_tied || value != usual->first) {
        for (const std::string& node : nodes) {
          anomalies.push_back(
              {AnomalyKind::differs, node, fmt::format("{} is {}, {}", name, value, peers)});
        }
      }
    }
  }
  return anomalies;
}

}  // namespace gpuvet::fleet
