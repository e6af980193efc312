#pragma once

#include <string>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// By name, each fact about the software under a run: its layer, and its value.
using StackFacts = std::map<std::string, std::pair<std::string, std::string>>;

StackFacts stack_facts(const RunOfResult& side);

struct StackChanges {
  std::vector<std::string> lines;  // Such as "kernel driver: 575.57.08 -> 580.95.05".
  /// That they belong to. What is released together, like a driver's two halves, is one layer.
  std::vector<std::string> layers;
};

StackChanges stack_changes(const StackFacts& before, const StackFacts& after);

/// Each difference in hardware or settings, which a change of speed may be due to instead.
std::vector<std::string> setup_differences(const RunOfResult& before, const RunOfResult& after);

}  // namespace gpuvet
