#pragma once

#include <map>
#include <set>

#include "results/compare/hardware.h"
#include "results/fleet/fleet.h"

namespace gpuvet::fleet {

/// Which hardware each node ran on.
class PeerHardware {
 public:
  void add(const Result& result);

  /// Each node that ran on its CPU where others have a GPU, whose hardware too few nodes share to
  /// be judged, or whose GPU is unlike most others of its name.
  std::vector<Anomaly> find_anomalies();

 private:
  using Nodes = std::set<std::string>;

  std::map<std::string, Nodes> cpus_;  // By description, like the next.
  std::map<std::string, Nodes> gpus_;
  /// By description and target, since two APIs count a GPU's parts differently.
  std::map<std::pair<std::string, std::string>, ByHardware<Nodes>> specs_;
};

}  // namespace gpuvet::fleet
