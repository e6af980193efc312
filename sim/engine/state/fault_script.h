#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/scenario/scenario.h"

namespace gpuvet::sim {

/// The faults that apply to one call.
class ActiveFaults {
 public:
  void add(const Fault& fault) { faults_.push_back(&fault); }

  /// Returns null if no fault has that action.
  const Fault* find(Action action) const {
    for (const Fault* fault : faults_) {
      if (fault->action == action) {
        return fault;
      }
    }
    return nullptr;
  }
  bool has(Action action) const { return find(action) != nullptr; }
  const std::vector<const Fault*>& all() const { return faults_; }

 private:
  std::vector<const Fault*> faults_;
};

/// Counts the calls that each of a scenario's faults matches.
class FaultScript {
 public:
  explicit FaultScript(std::vector<Fault> faults)
      : faults_(std::move(faults)), matches_(faults_.size()) {}

  /// Counts the call and returns its faults. `gemm` is null unless the call is a GEMM.
  ActiveFaults advance(std::string_view call, int device, const GemmInfo* gemm = nullptr) {
    ActiveFaults faults;
    for (std::size_t i = 0; i < faults_.size(); ++i) {
      const Fault& fault = faults_[i];
      if (applies_to(fault, call, gemm) && fault.device.value_or(device) == device) {
        ++matches_[i];
        if (!fault.nth || *fault.nth == matches_[i]) {
          faults.add(fault);
        }
      }
    }
    return faults;
  }

 private:
  static bool applies_to(const Fault& fault, std::string_view call, const GemmInfo* gemm) {
    if (gemm == nullptr) {
      return fault.call == call;
    }
    return (fault.call == call || fault.call == any_gemm) &&
           std::ranges::all_of(fault.when,
                               [&](const Condition& one) { return one.matches(*gemm); });
  }

  std::vector<Fault> faults_;
  std::vector<std::int64_t> matches_;
};

}  // namespace gpuvet::sim
