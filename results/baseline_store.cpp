#include "results/baseline_store.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "core/host.h"
#include "core/text.h"
#include "results/hardware.h"
#include "results/pairing.h"
#include "results/result_file.h"
#include "results/rounds.h"

namespace gpuvet {
namespace {

constexpr std::size_t max_slug_length = 100;

/// A folder name that is safe whatever a device calls itself.
std::string slug(std::string_view text) {
  std::string name;
  for (const char c : to_lower(text.substr(0, max_slug_length))) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || (c == '.' && !name.empty())) {
      name += c;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  name.erase(name.find_last_not_of("-.") + 1);
  return name.empty() ? "unnamed" : name;
}

/// The results `depth` folders below `folder`.
void collect(const fs::path& folder, int depth, std::vector<fs::path>& files) {
  for (const fs::path& entry : list_folder(folder)) {
    if (entry.filename().string().starts_with('.')) {
      continue;
    }
    if (depth > 0) {
      collect(entry, depth - 1, files);
    } else if (entry.extension() == ".json") {
      files.push_back(entry);
    }
  }
}

std::vector<Baseline> read_newest_first(const fs::path& folder, int depth) {
  std::vector<fs::path> files;
  collect(folder, depth, files);
  std::ranges::sort(files, std::greater{}, &fs::path::filename);
  std::vector<Baseline> baselines;
  for (const fs::path& file : files) {
    const Result& result = baselines.emplace_back(Baseline{file, read_result(file)}).result;
    if (result.simulated || result.runs.size() != 1) {
      throw UsageError(
          fmt::format("{} is no baseline: it must hold one run, not simulated", file.string()));
    }
  }
  return baselines;
}

fs::path unused_name(const fs::path& folder) {
  for (;;) {
    std::string time = utc_now();
    std::erase_if(time, [](char c) { return c == ':' || c == '-'; });
    std::error_code ignored;
    if (fs::path path = folder / (time + ".json"); !fs::exists(path, ignored)) {
      return path;
    }
  }
}

}  // namespace

std::vector<Baseline> BaselineStore::save(const Result& result) const {
  if (result.simulated) {
    throw UsageError("a simulated result cannot become a baseline");
  }
  if (!result.incomplete.empty()) {
    throw UsageError(fmt::format("this result is incomplete ({}), so it cannot become a baseline",
                                 result.incomplete));
  }
  if (is_cut_short(result)) {
    throw UsageError(fmt::format(
        "--time-limit left fewer than {} rounds, too few for a baseline; run again with more time",
        fewest_rounds));
  }
  if (const auto lost = std::ranges::find(result.unusable, true, &UnusableTarget::required);
      lost != result.unusable.end()) {
    throw UsageError(
        fmt::format("{} was unusable, so this result is incomplete and cannot become a baseline",
                    to_string(lost->target)));
  }
  std::vector<Baseline> saved;
  for (const Run& run : result.runs) {
    if (count(all_checks(run), Outcome::passed) == 0) {
      continue;
    }
    const Stack& stack = run.rig.stack;
    Baseline baseline{
        unused_name(folder_for(run) / slug(stack.kernel_driver + " " + describe_versions(stack))),
        result};
    baseline.result.runs = {run};
    baseline.result.unusable.clear();
    baseline.result.conclusion = {};
    write_result(baseline.path, baseline.result);
    saved.push_back(std::move(baseline));
  }
  if (saved.empty()) {
    throw UsageError("nothing passed in this result, so it cannot become a baseline");
  }
  return saved;
}

std::vector<Baseline> BaselineStore::list() const {
  return read_newest_first(folder_, 3);
}

std::optional<Baseline> BaselineStore::find(const Run& run, const std::string& sweep) const {
  std::vector<Baseline> candidates = read_newest_first(folder_for(run), 1);
  std::erase_if(candidates, [&](const Baseline& baseline) {
    // A card's own baseline stays even if its hardware has changed, so that the change is seen.
    const Run& saved = baseline.run();
    return baseline.result.settings.sweep != sweep ||
           !(is_same_card(saved, run) ||
             (is_same_hardware(saved, run) && is_set_up_alike(saved, run)));
  });
  const auto best = std::ranges::max_element(
      candidates, {}, [&](const Baseline& baseline) { return likeness(baseline.run(), run); });
  return best == candidates.end() ? std::nullopt : std::optional(*best);
}

std::vector<Baseline> BaselineStore::last_saved_like(const Result& result) const {
  std::vector<Baseline> runs;
  for (Baseline& baseline : current_only(list())) {
    const Result& saved = baseline.result;
    if (saved.context.host_name == result.context.host_name &&
        saved.settings.targets == result.settings.targets &&
        saved.settings.sweep == result.settings.sweep &&
        saved.settings.device == result.settings.device &&
        (runs.empty() || saved.context == runs.front().result.context)) {
      runs.push_back(std::move(baseline));
    }
  }
  return runs;
}

fs::path BaselineStore::folder_for(const Run& run) const {
  return folder_ / slug(run.rig.device.name) / slug(run.subject());
}

std::vector<Baseline> current_only(std::vector<Baseline> baselines) {
  std::vector<Baseline> current;
  for (Baseline& baseline : baselines) {
    const Run& run = baseline.run();
    if (std::ranges::none_of(current,
                             [&](const Baseline& newer) { return replaces(newer.run(), run); })) {
      current.push_back(std::move(baseline));
    }
  }
  return current;
}

}  // namespace gpuvet
