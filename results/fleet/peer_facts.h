#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/fleet/fleet.h"

namespace gpuvet::fleet {

/// The versions and settings of nodes with one kind of hardware.
class PeerFacts {
 public:
  /// `runs` are those of the result on that hardware.
  void add(const Result& result, const std::vector<const Run*>& runs);

  /// Each node that lacks a fact's commonest value. Where two are as common, no value is right.
  std::vector<Anomaly> find_anomalies() const;

 private:
  struct NodeFacts {
    std::string node;
    std::map<std::string, std::string> facts;
  };

  std::vector<NodeFacts> nodes_;
};

}  // namespace gpuvet::fleet
