#pragma once

#include <string>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// One fact about the software under a run.
struct StackFact {
  enum class Kind { version, build, path };

  std::string
      layer;  // Parts that are released together, like a driver's two halves, are one layer.
  std::string value;
  Kind kind = Kind::version;

  auto operator<=>(const StackFact&) const = default;
};

using StackFacts = std::map<std::string, StackFact>;  // By name.

StackFacts stack_facts(const RunOfResult& side);

/// The number of algorithms tried for each GEMM. Unknown if the library offered no choice.
std::optional<std::int64_t> algorithms_tried(const RunOfResult& side);

struct StackChanges {
  std::vector<std::string> lines;   // Such as "kernel driver: 575.57.08 -> 580.95.05".
  std::vector<std::string> layers;  // The layers that changed.
};

StackChanges stack_changes(const StackFacts& before, const StackFacts& after);

/// Changes of compiler, registers, shared memory or spills in the kernels that both runs have.
std::vector<std::string> kernel_changes(const Run& before, const Run& after);

/// Differences in hardware or settings that could also explain a change of speed.
std::vector<std::string> setup_differences(const RunOfResult& before, const RunOfResult& after);

}  // namespace gpuvet
