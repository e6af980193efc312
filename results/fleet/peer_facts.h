#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/fleet/fleet.h"

namespace gpuvet::fleet {

/// The versions and settings of nodes with one kind of hardware.
class PeerFacts {
 public:
  /// `runs` are the result's runs on this hardware.
  void add(const Result& result, const std::vector<const Run*>& runs);

  /// Reports each node that differs from the most common value of a fact. On a tie, reports all.
  std::vector<Anomaly> find_anomalies() const;

 private:
  struct NodeFacts {
    std::string node;
    std::map<std::string, std::string> facts;
  };

  std::vector<NodeFacts> nodes_;
};

}  // namespace gpuvet::fleet
