#include "runner/library_change.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/result/hardware.h"
#include "runner/sides.h"
#include "runner/supervisor/stop.h"

namespace gpuvet {
namespace {

/// For a library that reports no version, `build` is a hash of its file.
bool is_same_release(const LibraryInfo& first, const LibraryInfo& second) {
  return std::tie(first.name, first.version, first.build) ==
         std::tie(second.name, second.version, second.build);
}

/// Returns the baseline's library if the run used another and the old file still exists, or null.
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
RunComparison time_both_libraries(const Result& result, const Run& run,
                                  const LibraryInfo& old_library, const RunComparison& stored,
                                  Progress& progress) {
  RunConfig config = result.settings;
  config.device = std::to_string(run.device_stack.device.index);
  config.time_limit_seconds.reset();  // Under the limit this comparison finishes or is dropped.
  if (pinned_vulkan_library(run, config.drivers).empty()) {
    config.drivers.pins[Platform::vulkan].clear();  // It would add ggml-vulkan to the survey.
  }
  Result old_side =
      survey_one(config, to_string(TargetSpec{run.target.name, old_library.path}), progress);
  throw_if_stopped();
  if (!old_side.runs.empty() &&
      !is_same_release(old_library, old_side.runs.front().device_stack.stack.libraries.front())) {
    throw Error(ExitCode::unavailable, "that file now holds another release");
  }
  std::vector<std::string> ids;
  std::ranges::transform(stored.speeds, std::back_inserter(ids), &SpeedChange::id);
  Result new_side = old_side;
  new_side.runs = {{.label = run.label,
                    .target = run.target,
                    .device_stack = run.device_stack,
                    .ggml_role = run.ggml_role}};
  RunComparison live = old_side.runs.empty()
                           ? RunComparison{}
                           : measure_interleaved(old_side, new_side, progress, ids);
  for (const Result* side : {&old_side, &new_side}) {
    if (!side->unusable.empty()) {
      throw Error(ExitCode::unavailable, side->unusable.front().diagnostic.cause);
    }
  }
  return live;
}

}  // namespace

void compare_libraries(const Result& result, const Gate& gate, Progress& progress,
                       Comparison& comparison) {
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
    const auto give_up = [&](std::string_view reason) {
      comparison.notes.push_back(fmt::format("{} with its baseline's library {}: {}", run.label,
                                             old_library->path, reason));
    };
    try {
      RunComparison live = time_both_libraries(result, run, *old_library, stored, progress);
      live.against = describe_versions({.libraries = {*old_library}}) + " at " + old_library->path;
      comparison.libraries.push_back(
          separate_library(stored, std::move(live), result.settings.threshold_percent));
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
