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

  /// Reports each node that ran on its CPU while others have a GPU, whose hardware too few nodes
  /// share for a comparison, or whose GPU differs from most others of the same name.
  std::vector<Anomaly> find_anomalies();

 private:
  using Nodes = std::set<std::string>;

  std::map<std::string, Nodes> cpus_;  // By describe_hardware(), as is gpus_.
  std::map<std::string, Nodes> gpus_;
  /// By description and target, since two APIs count a GPU's parts differently.
  std::map<std::pair<std::string, std::string>, ByHardware<Nodes>> specs_;
};

}  // namespace gpuvet::fleet
