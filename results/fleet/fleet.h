#pragma once

// Finds the nodes of a fleet that fail, or differ from their peers.

#include <set>
#include <string>
#include <vector>

#include "core/os/files.h"
#include "results/verdict/verdict.h"

namespace gpuvet::fleet {

/// The most severe first. Users' scripts match the names: never rename one.
enum class AnomalyKind { missing, unusable, wrong, sick, regressed, slow, differs, unjudged };

constexpr EnumNames<AnomalyKind, 8> names_of(AnomalyKind /*tag*/) {
  return {{{AnomalyKind::missing, "missing"},
           {AnomalyKind::unusable, "unusable"},
           {AnomalyKind::wrong, "wrong"},
           {AnomalyKind::sick, "sick"},
           {AnomalyKind::regressed, "regressed"},
           {AnomalyKind::slow, "slow"},
           {AnomalyKind::differs, "differs"},
           {AnomalyKind::unjudged, "unjudged"}}};
}

struct Anomaly {
  AnomalyKind kind;
  std::string node;
  std::string detail;  // Nodes with equal details are printed on one line.
};

/// One target on devices of one kind.
struct Group {
  std::string hardware;
  std::string target;
  std::size_t nodes = 0;
  std::size_t devices = 0;
  std::size_t judged = 0;  // The devices that share a timing with enough peers.
  /// The smallest overall slowdown, as a ratio, for which a device would be reported.
  std::optional<double> resolution;
  bool is_health_only = false;  // True for results of `health` and `burn`, which have no timing.
};

struct Fleet {
  std::size_t nodes = 0;  // The nodes that sent a result.
  std::optional<std::size_t> expected;
  bool simulated = false;
  std::vector<Group> groups;
  std::vector<Anomaly> anomalies;   // Sorted by kind, and then by node.
  std::vector<std::string> unread;  // An error message for each file that could not be read.
};

/// The file in a fleet's folder that lists the nodes that should have sent a result.
inline constexpr const char* roster_file_name = "expected.txt";

/// Reads node names separated by newlines, commas, semicolons or spaces. Throws UsageError.
std::set<std::string> read_roster(const fs::path& path);

/// The nodes of `roster` that did not report. Case is ignored, as is a domain on only one side.
std::vector<std::string> missing_nodes(const std::set<std::string>& roster,
                                       const std::set<std::string>& reporting);

/// If `roster` is empty, the folder's roster file is used if it exists. Throws UsageError.
Fleet examine(const fs::path& folder, fs::path roster, double threshold_percent);

Verdict verdict_of(const Fleet& fleet);
/// Unless `names_every_node`, a line names only the first few nodes that share an anomaly.
std::string describe(const Fleet& fleet, bool names_every_node = false);
std::string serialise(const Fleet& fleet);

}  // namespace gpuvet::fleet
