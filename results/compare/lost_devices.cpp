#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/hardware.h"
#include "results/compare/pairing.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

/// Runs by device index, so that a target with two pinned libraries counts each device once.
using Devices = std::map<int, const Run*>;

std::map<std::string, Devices> devices_by_target(const std::vector<const Result*>& results) {
  std::map<std::string, Devices> devices;
  for (const Result* result : results) {
    for (const Run& run : result->runs) {
      devices[run.target.name][run.device().index] = &run;
    }
  }
  return devices;
}

/// True if a device visibility variable was set or changed.
bool hides_devices(const Run& before, const Run& after) {
  constexpr std::array visibility_variables{"CUDA_VISIBLE_DEVICES",    "HIP_VISIBLE_DEVICES",
                                            "ROCR_VISIBLE_DEVICES",    "GPU_DEVICE_ORDINAL",
                                            "GGML_VK_VISIBLE_DEVICES", "ONEAPI_DEVICE_SELECTOR"};
  const auto& was = before.stack().variables;
  const auto& now = after.stack().variables;
  return std::ranges::any_of(visibility_variables, [&](const char* name) {
    return now.contains(name) && (!was.contains(name) || was.at(name) != now.at(name));
  });
}

/// A new partition mode changes the number of devices. That is reported as different hardware.
bool is_repartitioned(const Run& before, const Devices& now) {
  const auto any = [&](const auto& test) {
    return std::ranges::any_of(now, [&](const auto& entry) { return test(*entry.second); });
  };
  return any([&](const Run& run) { return run.device().name == before.device().name; }) &&
         !any([&](const Run& run) { return is_same_hardware(run, before); });
}

std::string describe_shortfall(const std::string& target, const Devices& before,
                               const Devices& now) {
  std::vector<std::string> absent;
  for (const auto& entry : before) {
    const Run& old = *entry.second;
    if (std::ranges::none_of(now,
                             [&](const auto& one) { return is_same_card(old, *one.second); })) {
      absent.push_back(old.device().uuid);
    }
  }
  // On another machine, or without UUIDs, the missing devices cannot be identified.
  const bool is_known = absent.size() == before.size() - now.size();
  return fmt::format("{}: {}, where the old result has {}{}", target,
                     count_of(now.size(), "device"), before.size(),
                     is_known ? "; absent: " + join(absent, ", ") : "");
}

/// Without their paths, so that a backend is missed when a newer install of ggml lacks it.
std::vector<std::string> target_names_in(const RunConfig& settings) {
  return transformed(settings.targets,
                     [](const std::string& target) { return split_target(target).name; });
}

/// Precondition: `parts` is not empty.
void add_losses(const std::vector<const Result*>& parts, const Result& after,
                std::vector<std::string>& lines) {
  const RunConfig& then = parts.front()->settings;
  const RunConfig& settings = after.settings;
  std::map<std::string, Devices> current = devices_by_target({&after});
  for (const auto& [target, before] : devices_by_target(parts)) {
    const Devices& now = current[target];
    const Run& old = *before.begin()->second;
    const auto unusable =
        std::ranges::find(after.unusable, target, [](const auto& one) { return one.target.name; });
    if (!now.empty()) {
      if (now.size() < before.size() && !settings.devices_chosen &&
          !hides_devices(old, *now.begin()->second) && !is_repartitioned(old, now)) {
        append_new(lines, describe_shortfall(target, before, now));
      }
    } else if (unusable != after.unusable.end()) {
      append_new(lines, summarise(target, unusable->diagnostic));
    } else if (target_names_in(then) == target_names_in(settings) &&
               then.device == settings.device) {
      append_new(lines, target + ": absent from the new result");
    }
  }
}

}  // namespace

std::vector<std::string> find_lost_devices(const std::vector<RunOfResult>& pairs,
                                           const std::vector<const Result*>& old_results,
                                           const Result& new_result) {
  std::map<std::pair<std::string, std::string>, std::vector<const Result*>> by_context;
  for (const Result* result : old_results) {
    by_context[{result->context.date, result->context.host_name}].push_back(result);
  }
  const Result* latest_of_host = nullptr;
  for (const auto& [context, parts] : by_context) {
    latest_of_host =
        context.second == new_result.context.host_name ? parts.front() : latest_of_host;
  }
  std::vector<std::string> lines;
  for (const auto& entry : by_context) {
    const Result& old = *entry.second.front();
    const bool is_paired = std::ranges::any_of(pairs, [&](const RunOfResult& pair) {
      return pair.result != nullptr && pair.result->context == old.context;
    });
    if (old.settings.sweep == new_result.settings.sweep &&
        (is_paired || by_context.size() == 1 || &old == latest_of_host)) {
      add_losses(entry.second, new_result, lines);
    }
  }
  return lines;
}

}  // namespace gpuvet
