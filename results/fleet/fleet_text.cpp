#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/text/text.h"
#include "core/text/text_table.h"
#include "results/fleet/fleet.h"
#include "results/sequences.h"

namespace gpuvet::fleet {
namespace {

constexpr std::size_t max_nodes_per_line = 20;

std::string describe_resolution(const Group& group) {
  if (group.is_health_only) {
    return "no timings: only health was checked";
  }
  if (!group.resolution) {
    return "not judged: no timing on three devices";
  }
  const std::size_t unjudged = group.devices - group.judged;
  return fmt::format("{:.0f}% or more{}", 100 * (*group.resolution - 1),
                     unjudged == 0 ? ""
                                   : fmt::format("; {} busy or with other timings, not judged",
                                                 count_of(unjudged, "device")));
}

std::string describe_groups(const std::vector<Group>& groups) {
  TextTable table{{"hardware", "target", "nodes", "devices", "detectable slowdown"}};
  for (const Group& group : groups) {
    table.push_back({group.hardware, group.target, std::to_string(group.nodes),
                     std::to_string(group.devices), describe_resolution(group)});
  }
  return groups.empty() ? "" : '\n' + align_columns(table);
}

/// A line for each distinct anomaly, with all the nodes that have it.
std::string describe_anomalies(const std::vector<Anomaly>& anomalies, bool names_every_node) {
  std::map<std::pair<AnomalyKind, std::string>, std::vector<std::string>> nodes_by_anomaly;
  for (const auto& [kind, node, detail] : anomalies) {
    nodes_by_anomaly[{kind, detail}].push_back(node);
  }
  std::string text;
  for (const Anomaly& anomaly : anomalies) {
    auto entry = nodes_by_anomaly.extract({anomaly.kind, anomaly.detail});
    if (entry.empty()) {
      continue;
    }
    std::vector<std::string>& nodes = entry.mapped();
    nodes.erase(std::ranges::unique(nodes).begin(),
                nodes.end());  // A node may send several results.
    const std::size_t hidden = names_every_node ? 0 : keep_first(nodes, max_nodes_per_line);
    text += fmt::format("{:10} {}{}: {}\n", name_of(anomaly.kind), join(nodes, ", "),
                        hidden > 0 ? fmt::format(" and {} more (see --json)", hidden) : "",
                        anomaly.detail);
  }
  return text;
}

}  // namespace

Verdict verdict_of(const Fleet& fleet) {
  std::map<AnomalyKind, std::set<std::string>> nodes;
  for (const Anomaly& anomaly : fleet.anomalies) {
    nodes[anomaly.kind].insert(anomaly.node);
  }
  std::vector<Issue> issues;
  issues.reserve(nodes.size() + 1);
  for (const auto& [kind, names] : nodes) {
    issues.push_back({kind <= AnomalyKind::unusable   ? Cause::unusable
                      : kind == AnomalyKind::unjudged ? Cause::unclear
                                                      : Cause::failure,
                      fmt::format("{}: {}", name_of(kind), count_of(names.size(), "node"))});
  }
  if (!fleet.unread.empty()) {
    issues.push_back({Cause::unclear, "unread: " + count_of(fleet.unread.size(), "file")});
  }
  Verdict verdict = decide(issues, "nothing odd among " + count_of(fleet.nodes, "node"));
  verdict.code = nodes.empty() && !fleet.unread.empty() ? ExitCode::usage : verdict.code;
  return verdict;
}

std::string describe(const Fleet& fleet, bool names_every_node) {
  const std::string anomalies = describe_anomalies(fleet.anomalies, names_every_node) +
                                format_each("unread     {}\n", fleet.unread);
  return fmt::format("{} sent results; {}\n{}{}{}", count_of(fleet.nodes, "node"),
                     fleet.expected ? fmt::format("{} expected", *fleet.expected)
                                    : fmt::format("without {}, missing nodes cannot be detected",
                                                  roster_file_name),
                     describe_groups(fleet.groups), anomalies.empty() ? "" : "\n", anomalies);
}

std::string serialise(const Fleet& fleet) {
  Json groups = Json::array();
  for (const Group& group : fleet.groups) {
    groups.push_back({{"hardware", group.hardware},
                      {"target", group.target},
                      {"nodes", group.nodes},
                      {"devices", group.devices},
                      {"judged", group.judged}});
    if (group.is_health_only) {
      groups.back()["health_only"] = true;
    }
  }
  Json findings = Json::array();
  for (const auto& [kind, node, detail] : fleet.anomalies) {
    findings.push_back({{"node", node}, {"trouble", name_of(kind)}, {"detail", detail}});
  }
  return to_document({{"exit_code", static_cast<int>(verdict_of(fleet).code)},
                      {"simulated", fleet.simulated},
                      {"nodes", fleet.nodes},
                      {"groups", groups},
                      {"findings", findings},
                      {"unread", fleet.unread}});
}

}  // namespace gpuvet::fleet
