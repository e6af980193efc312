#include "runner/library_change.h"

#include <algorithm>

#include <fmt/format.h>

#include "results/compare/hardware.h"
#include "runner/supervisor/stop.h"

namespace gpuvet {
namespace {

/// A library with no version has a hash of its contents for its build.
bool is_same_release(const LibraryInfo& first, const LibraryInfo& second) {
  return std::tie(first.name, first.version, first.build) ==
         std::tie(second.name, second.version, second.build);
}

/// The baseline's library, if another has taken its place and its file is still there.
const LibraryInfo* replaced_library(const Run& baseline, const Run& run) {
  if (baseline.device_stack.stack.libraries.empty() || run.device_stack.stack.libraries.empty()) {
    return nullptr;
  }
  const LibraryInfo& was = baseline.device_stack.stack.libraries.front();
  const LibraryInfo& now = run.device_stack.stack.libraries.front();
  std::error_code ignored;
  return was.path != now.path && !is_same_release(was, now) && fs::exists(was.path, ignored)
             ? &was
             : nullptr;
}

/// Throws Error if the two cannot be timed together.
RunComparison time_in_turns(const Result& result, const Run& run, const LibraryInfo& old_library,
                            TargetRequest targets, const AbRequest& request, Progress& progress) {
  targets.device = DeviceSelector(std::to_string(run.device_stack.device.index));
  Result old_side = survey_one(targets, to_string(TargetSpec{run.target.name, old_library.path}),
                               request.timeout, progress);
  throw_if_stopped();
  if (!old_side.runs.empty() &&
      !is_same_release(old_library, old_side.runs.front().device_stack.stack.libraries.front())) {
    throw Error(ExitCode::unavailable, "that file now holds another release");
  }
  old_side.settings.seed = result.settings.seed;
  Result new_side = old_side;
  new_side.runs = {{.label = run.label, .target = run.target, .device_stack = run.device_stack}};
  RunComparison live = old_side.runs.empty()
                           ? RunComparison{}
                           : measure_in_turns(old_side, new_side, request, progress);
  for (const Result* side : {&old_side, &new_side}) {
    if (!side->unusable.empty()) {
      throw Error(ExitCode::unavailable, side->unusable.front().problem.cause);
    }
  }
  return live;
}

}  // namespace

void compare_libraries(const Result& result, const Gate& gate, const TargetRequest& targets,
                       const AbRequest& request, Progress& progress, Comparison& comparison) {
  std::vector<const Run*> done;
  for (const RunComparison& stored : comparison.runs) {
    const Run& run = *std::ranges::find(result.runs, stored.label, &Run::label);
    const LibraryInfo* const old_library = replaced_library(gate.baseline_of(run)->run(), run);
    if (old_library == nullptr || stored.speeds.empty() ||
        std::ranges::any_of(done, [&](const Run* other) {
          return other->target == run.target && is_same_hardware(*other, run);
        })) {
      continue;
    }
    done.push_back(&run);
    AbRequest rows = request;
    std::ranges::transform(stored.speeds, std::back_inserter(rows.only), &SpeedChange::id);
    const auto give_up = [&](std::string_view reason) {
      comparison.notes.push_back(fmt::format("{} with its baseline's library {}: {}", run.label,
                                             old_library->path, reason));
    };
    try {
      RunComparison live = time_in_turns(result, run, *old_library, targets, rows, progress);
      live.against = describe_versions({.libraries = {*old_library}}) + " at " + old_library->path;
      comparison.libraries.push_back(
          separate_library(stored, std::move(live), request.threshold_percent));
    } catch (const Error& error) {
      give_up(error.what());
    } catch (const Stopped& stop) {
      if (!stop.by_time_limit()) {
        throw;
      }
      give_up("the time limit ended");
    }
  }
}

}  // namespace gpuvet
