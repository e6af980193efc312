#pragma once

// How much of a workload was timed or checked, and what became of the rest.

#include <functional>

#include "model/result/result.h"
#include "results/workload/parts.h"

namespace gpuvet {

/// Rows that were left out for the same reason.
struct Gap {
  std::string reason;
  std::vector<CountedGemm> rows;
  double calls = 0;
  double flops = 0;
};

struct Coverage {
  // Of the whole part, including the calls that gpuvet cannot make.
  double all_calls = 0;
  double all_flops = 0;
  // Of the rows that ran.
  double calls = 0;
  double flops = 0;
  // Of the calls that gpuvet cannot make.
  double uncovered_flops = 0;
  double calls_of_unknown_size = 0;
  std::vector<Gap> gaps;  // The most FLOPs first.

  bool is_whole() const {
    return gaps.empty() && uncovered_flops == 0 && calls_of_unknown_size == 0;
  }
  double flops_share() const { return all_flops > 0 ? flops / all_flops : 0; }
};

/// Returns why a row was left out, or "" if it was not.
using WhyLeftOut = std::function<std::string(const CountedGemm&)>;

Coverage coverage_of(const WorkloadPart& part, const WhyLeftOut& why_left_out);

/// Why a row with this check has no time, or was not checked. `check` is null if there is none.
std::string why_not_run(const CaseResult* check);

/// The runs on each device, whose targets share the work, as cuBLAS and cuBLASLt do. Few libraries
/// support an integrated GPU, so beside a card it is left out, unless the user named its target.
/// Each GPU backend of ggml has a group of its own, since llama.cpp gives it the whole model.
std::vector<std::vector<const Run*>> runs_by_device(const Result& result);

enum class WorkloadStage { checked, timed };

constexpr EnumNames<WorkloadStage, 2> names_of(WorkloadStage /*tag*/) {
  return {{{WorkloadStage::checked, "checked"}, {WorkloadStage::timed, "timed"}}};
}

/// A row counts if any target on the device ran it, in any of the types and layouts asked for.
struct DeviceCoverage {
  WorkloadStage stage = WorkloadStage::timed;
  std::vector<const Run*> runs;
  Coverage coverage;
};

/// An element for each device and each stage that was asked to run the workload's rows.
std::vector<DeviceCoverage> coverage_by_device(const Result& result);

}  // namespace gpuvet
