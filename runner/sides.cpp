#include "runner/sides.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/os/files.h"
#include "core/text/text.h"
#include "runner/survey/survey.h"

namespace gpuvet {
namespace {

/// Says which of a family's backends the comparison leaves out. Empty if there is none.
std::string describe_other_backends(const Result& side) {
  const std::string& chosen = side.runs.front().target.name;
  std::vector<std::string> others;
  for (const Run& run : side.runs) {
    append_new(others, run.target.name);
  }
  std::erase(others, chosen);
  for (const UnusableTarget& unusable : side.unusable) {
    append_new(others,
               fmt::format("{} (unusable: {})", unusable.target.name, unusable.diagnostic.code));
  }
  return others.empty()
             ? ""
             : fmt::format("only {} is compared, and not {}; name a backend to choose it", chosen,
                           join(others, ", "));
}

/// A comparison of families must not pass on the CPU because a GPU backend did not load.
void require_gpu_backends(Result& side) {
  const Run& chosen = side.runs.front();
  for (UnusableTarget& unusable : side.unusable) {
    if (chosen.ggml_role != GgmlRole::gpu && unusable.ggml_role == GgmlRole::gpu) {
      unusable.required = true;
      unusable.diagnostic.cause +=
          fmt::format("; to compare the CPU backend instead, name {}", to_string(chosen.target));
    }
  }
}

void check_pair(const Result& first, const Result& second) {
  const std::string& backend = first.runs.front().target.name;
  const std::string& other_backend = second.runs.front().target.name;
  if (first.runs.front().from_family && second.runs.front().from_family &&
      backend != other_backend) {
    throw UsageError(fmt::format(
        "{} would run on {}, but {} on {}; name one backend for both, such as ggml-cpu@PATH",
        first.settings.targets.front(), backend, second.settings.targets.front(), other_backend));
  }
  const std::string& manifest = first.settings.drivers.pin(Platform::vulkan);
  const std::string& other_manifest = second.settings.drivers.pin(Platform::vulkan);
  const std::string library = pinned_vulkan_library(first.runs.front(), first.settings.drivers);
  if ((manifest.empty() && other_manifest.empty()) ||
      library != pinned_vulkan_library(second.runs.front(), second.settings.drivers)) {
    return;
  }
  if (library.empty()) {
    throw UsageError(fmt::format(
        "{} uses no Vulkan driver, but one is pinned; use ggml-vulkan, or remove the pin",
        manifest.empty() ? other_backend : backend));
  }
  if (manifest != other_manifest) {
    throw UsageError(fmt::format(
        "{} and {} both load {}; in each manifest, set library_path to that driver's own "
        "file",
        manifest, other_manifest, library));
  }
}

}  // namespace

std::string pinned_vulkan_library(const Run& run, const DriverSettings& drivers) {
  const std::string& manifest = drivers.pin(Platform::vulkan);
  const std::vector<LibraryInfo>& libraries = run.stack().libraries;
  const auto driver = std::ranges::find(libraries, manifest, &LibraryInfo::origin);
  return manifest.empty() || driver == libraries.end() ? "" : driver->path;
}

Result keep_one_run(Result result) {
  if (!result.runs.empty() && result.runs.front().from_family) {
    require_gpu_backends(result);
    if (std::string note = describe_other_backends(result); !note.empty()) {
      result.runs.front().notes.push_back(std::move(note));
    }
  }
  std::erase_if(result.unusable, [](const UnusableTarget& unusable) {
    return !unusable.required && !unusable.is_finding();  // For example, an integrated GPU.
  });
  // If one GPU fails, the two sides might end up on different GPUs, so nothing runs.
  result.runs.resize(result.unusable.empty() ? std::min<std::size_t>(result.runs.size(), 1) : 0);
  for (Run& run : result.runs) {
    run.label = to_string(run.target);
  }
  return result;
}

Result survey_one(RunConfig config, const std::string& target, Progress& progress) {
  config.targets = {target};
  config.require.clear();
  return keep_one_run(survey(config, progress));
}

Result survey_step(RunConfig config, const std::string& step, Progress& progress) {
  if (!step.ends_with(".json")) {
    if (!config.targets.empty()) {
      throw UsageError(fmt::format(
          "with --target, each step must be a Vulkan driver's .json manifest, but one is {}",
          step));
    }
    return survey_one(config, step, progress);
  }
  // NAME@MANIFEST pins the driver, as tile-cuda@DIR does.
  const TargetSpec named = split_target(step);
  const bool has_name =
      config.targets.empty() && !named.pin.empty() && !fs::path(named.name).has_parent_path();
  const std::string target = has_name                 ? named.name
                             : config.targets.empty() ? "ggml-vulkan"
                                                      : config.targets.front();
  const std::string manifest = has_name ? named.pin : step;
  config.drivers.pins[Platform::vulkan] = fs::absolute(manifest);
  Result result = survey_one(config, target, progress);
  for (Run& run : result.runs) {
    run.label = fmt::format("{} on {}", run.target.name, manifest);
  }
  return result;
}

void check_comparable(const std::vector<Result>& sides) {
  for (auto first = sides.begin(); first != sides.end(); ++first) {
    std::for_each(first + 1, sides.end(),
                  [&](const Result& second) { check_pair(*first, second); });
  }
}

}  // namespace gpuvet
