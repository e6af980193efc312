#pragma once

// The odd nodes among many.

#include <string>
#include <vector>

#include "core/os/files.h"
#include "results/verdict/verdict.h"

namespace gpuvet::fleet {

/// The gravest first. Users' scripts match the names: never rename one.
enum class AnomalyKind { missing, unusable, wrong, regressed, slow, differs, unjudged };

constexpr EnumNames<AnomalyKind, 7> names_of(AnomalyKind /*tag*/) {
  return {{{AnomalyKind::missing, "missing"},
           {AnomalyKind::unusable, "unusable"},
           {AnomalyKind::wrong, "wrong"},
           {AnomalyKind::regressed, "regressed"},
           {AnomalyKind::slow, "slow"},
           {AnomalyKind::differs, "differs"},
           {AnomalyKind::unjudged, "unjudged"}}};
}

struct Anomaly {
  AnomalyKind kind;
  std::string node;
  std::string detail;  // Nodes with one trouble have the same words.
};

/// One target on devices of one kind.
struct Group {
  std::string hardware;
  std::string target;
  std::size_t nodes = 0;
  std::size_t devices = 0;
  std::size_t judged = 0;  // The devices with a time that enough peers have too.
  /// The least ratio by which a device must be slower on all its timings to be named.
  std::optional<double> resolution;
};

struct Fleet {
  std::size_t nodes = 0;  // That sent a result.
  std::optional<std::size_t> expected;
  bool simulated = false;
  std::vector<Group> groups;
  std::vector<Anomaly> anomalies;   // By trouble, and then by node.
  std::vector<std::string> unread;  // Why, for each file.
};

/// In the folder, it names the nodes that should have sent a result.
inline constexpr const char* roster_file_name = "expected.txt";

/// An empty `roster` stands for the folder's own, if it has one. Throws UsageError.
Fleet examine(const fs::path& folder, fs::path roster, double threshold_percent);

Verdict verdict_of(const Fleet& fleet);
std::string describe(const Fleet& fleet);
std::string serialise(const Fleet& fleet);

}  // namespace gpuvet::fleet
