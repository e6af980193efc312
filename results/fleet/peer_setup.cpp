#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/result/conditions.h"
#include "results/compare/stack_changes.h"
#include "results/fleet/peers.h"

namespace gpuvet::fleet {
namespace {

using NodesByHardware = std::map<std::string, std::set<std::string>>;

/// Describes each node whose hardware is not the most common, unless `large_enough` nodes have it.
/// Two kinds that are installed on exactly the same nodes are not compared with each other.
void describe_minorities(const NodesByHardware& kinds, std::size_t large_enough,
                         std::map<std::string, std::string>& details) {
  const auto size_of = [](const auto& entry) { return entry.second.size(); };
  const auto usual = std::ranges::max_element(kinds, {}, size_of);
  for (const auto& entry : kinds) {
    const auto& [hardware, nodes] = entry;
    const auto other = std::ranges::find_if(kinds, [&](const auto& candidate) {
      return size_of(candidate) == size_of(*usual) && candidate.second != entry.second;
    });
    if (other == kinds.end() || nodes.size() >= large_enough) {
      continue;
    }
    for (const std::string& node : nodes) {
      details.emplace(node, fmt::format("the hardware is {}, but it is {} on {}", hardware,
                                        other->first, count_of(size_of(*other), "node")));
    }
  }
}

}  // namespace

void PeerHardware::add(const Result& result) {
  const std::string& node = result.context.host_name;
  for (const Run& run : result.runs) {
    const std::string hardware = describe_hardware(result, run);
    (run.device().kind == DeviceKind::cpu ? cpus_ : gpus_)[hardware].insert(node);
    specs_[{hardware, run.subject()}][run].insert(node);
  }
}

std::vector<Anomaly> PeerHardware::find_anomalies() {
  Nodes with_gpu;
  for (const auto& [hardware, nodes] : gpus_) {
    with_gpu.insert(nodes.begin(), nodes.end());
  }
  Nodes fallen_back;
  for (const auto& [hardware, nodes] : cpus_) {
    std::ranges::set_difference(nodes, with_gpu, std::inserter(fallen_back, fallen_back.end()));
  }
  std::vector<Anomaly> anomalies;
  for (const std::string& node : with_gpu.empty() ? Nodes() : fallen_back) {
    anomalies.push_back({AnomalyKind::unusable, node,
                         fmt::format("it ran only on the CPU, while {} used a GPU",
                                     count_of(with_gpu.size(), "node"))});
  }

  std::map<std::string, std::string> details;
  describe_minorities(with_gpu.empty() ? cpus_ : gpus_, min_peers, details);
  for (auto& [key, specs] : specs_) {
    NodesByHardware kinds;
    specs.for_each(key.first,
                   [&](const std::string& title, const Nodes& own) { kinds[title] = own; });
    describe_minorities(kinds, SIZE_MAX, details);
  }
  for (const auto& [node, detail] : details) {
    anomalies.push_back({AnomalyKind::differs, node, detail});
  }
  return anomalies;
}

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
    std::ranges::for_each(node_facts.facts, [&](auto& fact) { names.insert(fact.first); });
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
