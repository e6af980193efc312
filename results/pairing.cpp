#include "results/pairing.h"

#include <algorithm>

namespace gpuvet {
namespace {

bool same_model(const Run& first, const Run& second) {
  return first.target.name == second.target.name && first.rig.device.name == second.rig.device.name;
}

std::ptrdiff_t runs_of(const std::string& target, const Result& result) {
  return std::ranges::count(result.runs, target, [](const Run& run) { return run.target.name; });
}

/// The ids of a sweep's measurements begin with its name.
std::string sweep_of(const Run& run) {
  const std::string id = run.measurements.empty() ? "" : run.measurements.front().check.id;
  return id.empty() ? "gemm" : id.substr(0, id.find('/'));
}

}  // namespace

int likeness(const Run& old_run, const Run& new_run) {
  if (old_run.target.name != new_run.target.name) {
    return 0;
  }
  const DeviceInfo& was = old_run.rig.device;
  const DeviceInfo& now = new_run.rig.device;
  int score = 1;
  for (const bool same : {was.name == now.name, sweep_of(old_run) == sweep_of(new_run),
                          old_run.target.pin == new_run.target.pin, was.uuid == now.uuid,
                          !now.uuid.empty() || was.index == now.index}) {
    score = score * 2 + (same ? 1 : 0);  // So each outweighs all that follow it.
  }
  return score;
}

OldRun likest(const std::vector<Result>& old_results, const Result& new_result,
              const Run& new_run) {
  OldRun best;
  int best_likeness = 0;
  for (const Result& result : old_results) {
    for (const Run& run : result.runs) {
      const int score = likeness(run, new_run);
      if (score > best_likeness &&
          (same_model(run, new_run) || std::ranges::none_of(new_result.runs, [&](const Run& other) {
             return same_model(run, other);
           }))) {
        best = {&result, &run};
        best_likeness = score;
      }
    }
  }
  return best;
}

bool is_missed(const OldRun& old, const std::vector<Result>& old_results,
               const Result& new_result) {
  const std::string& target = old.run->target.name;
  // A store splits a result into its runs, and may hold other machines' results too.
  std::ptrdiff_t runs_then = 0;
  bool from_one_result = true;
  for (const Result& result : old_results) {
    if (result.context == old.result->context) {
      runs_then += runs_of(target, result);
    } else {
      from_one_result = false;
    }
  }
  const bool asked_for = (old.result->settings.sweep == new_result.settings.sweep &&
                          old.result->settings.targets == new_result.settings.targets &&
                          old.result->settings.device == new_result.settings.device);
  return asked_for && runs_of(target, new_result) < runs_then &&
         (from_one_result || old.result->context.host_name == new_result.context.host_name);
}

}  // namespace gpuvet
