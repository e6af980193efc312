#include "results/store/baseline_store.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/os/host.h"
#include "core/text/text.h"
#include "model/result/hardware.h"
#include "results/compare/pairing.h"
#include "results/compare/rounds.h"
#include "results/format/result_file.h"
#include "results/sequences.h"
#include "results/verdict/verdict.h"

namespace gpuvet {
namespace {

constexpr std::size_t max_slug_length = 100;

/// Turns any text, such as a device's name, into a safe folder name.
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

/// Adds the JSON files that are exactly `depth` folders below `folder`.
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

/// The files of one save are named after the same time, with "_N" added if they share a folder.
std::string time_saved(const fs::path& file) {
  const std::string name = file.stem();
  return name.substr(0, name.find('_'));
}

/// While this file exists, readers ignore the files of that save.
fs::path unfinished_marker(const fs::path& store, const std::string& time) {
  return store / (".unfinished-" + time);
}

}  // namespace

std::vector<Baseline> BaselineStore::save(const Result& result) const {
  if (result.simulated != simulated_) {
    throw UsageError("simulated and real results cannot share a baseline store");
  }
  std::string time = utc_now();
  std::erase_if(time, [](char c) { return c == ':' || c == '-'; });
  Result header = result;
  header.runs.clear();
  header.unusable.clear();
  header.conclusion = {};
  header.incomplete.clear();  // Later runs report the unfinished part as missing baselines.

  std::vector<Baseline> saved;
  std::map<fs::path, int> files_in;
  for (const Run& run : result.runs) {
    if (count(library_checks(run), Outcome::passed) > 0) {
      const Stack& stack = run.stack();
      const fs::path folder =
          folder_for(run) / slug(stack.kernel_driver + " " + describe_versions(stack));
      const int number = ++files_in[folder];
      saved.push_back(
          {folder / (time + (number > 1 ? fmt::format("_{}", number) : "") + ".json"), header});
      saved.back().result.runs = {run};
    }
  }
  if (saved.empty()) {
    throw UsageError("nothing passed in this result, so it cannot become a baseline");
  }

  const fs::path marker = unfinished_marker(folder_, time);
  write_file_atomically(marker, "");
  try {
    for (const auto& [path, part] : saved) {
      write_result(path, part);
    }
  } catch (const UsageError& error) {
    std::error_code ignored;
    std::ranges::for_each(saved, [&](const Baseline& one) { fs::remove(one.path, ignored); });
    fs::remove(marker, ignored);
    throw UsageError(fmt::format("{}; nothing was saved", error.what()));
  }
  fs::remove(marker);
  return saved;
}

std::vector<Baseline> BaselineStore::list() const {
  return transformed(files_newest_first(folder_, 3),
                     [&](auto& file) { return read_outline(file); });
}

std::optional<Baseline> BaselineStore::find(const Run& run, const std::string& sweep) const {
  Run outline = run;
  outline.measurements.clear();
  const int perfect = match_score(outline, outline);
  int best_score = 0;
  fs::path best;
  for (const fs::path& file : files_newest_first(folder_for(run), 1)) {
    const Baseline baseline = read_outline(file);
    const Run& saved = baseline.run();
    // A card's own baseline stays even if its hardware has changed, so that the change is seen.
    const bool is_candidate =
        baseline.result.settings.sweep == sweep &&
        (is_same_card(saved, run) || (is_same_hardware(saved, run) && has_same_setup(saved, run)));
    if (const int score = match_score(saved, outline); is_candidate && score > best_score) {
      best_score = score;
      best = file;
    }
    if (best_score == perfect) {
      break;
    }
  }
  return best.empty() ? std::nullopt : std::optional(Baseline{best, read_result(best)});
}

std::vector<Baseline> BaselineStore::saved_with(const Baseline& baseline) const {
  const std::vector<fs::path> files = files_newest_first(folder_, 3);
  std::vector<Baseline> others;
  std::set<std::string> labels{baseline.run().label};
  // Earlier releases gave each file its own time, so a save is found as a run of adjacent files.
  const auto take = [&](const fs::path& file) {
    try {
      Baseline other = read_outline(file);
      if (other.result.context != baseline.result.context ||
          !labels.insert(other.run().label).second) {
        return false;
      }
      others.push_back(std::move(other));
      return true;
    } catch (const UsageError&) {
      if (time_saved(file) == time_saved(baseline.path)) {
        throw;
      }
      return false;
    }
  };
  if (const auto own = std::ranges::find(files, baseline.path); own != files.end()) {
    for (auto older = own + 1; older != files.end() && take(*older);) {
      ++older;
    }
    for (auto newer = std::reverse_iterator(own); newer != files.rend() && take(*newer);) {
      ++newer;
    }
  }
  return others;
}

std::optional<Baseline> BaselineStore::last_saved_like(const Result& result) const {
  const auto key = [](const Result& one) {
    return std::tie(one.context.host_name, one.settings.targets, one.settings.sweep,
                    one.settings.device);
  };
  for (const fs::path& file : files_newest_first(folder_, 3)) {
    if (Baseline baseline = read_outline(file); key(baseline.result) == key(result)) {
      return baseline;
    }
  }
  return std::nullopt;
}

std::vector<fs::path> BaselineStore::files_newest_first(const fs::path& folder, int depth) const {
  std::vector<fs::path> files;
  collect(folder, depth, files);
  std::erase_if(files, [&](const fs::path& file) {
    std::error_code ignored;
    return fs::exists(unfinished_marker(folder_, time_saved(file)), ignored);
  });
  std::ranges::stable_sort(files, std::greater{}, &fs::path::filename);
  return files;
}

Baseline BaselineStore::read_outline(const fs::path& file) const {
  if (!outlines_.contains(file)) {
    outlines_.emplace(file, read_result(file, ResultDetail::outline));
  }
  Baseline baseline{file, outlines_.at(file)};
  if (baseline.result.simulated != simulated_ || baseline.result.runs.size() != 1) {
    throw UsageError(fmt::format("{} is not a baseline: it must hold exactly one {} run",
                                 file.string(), simulated_ ? "simulated" : "real"));
  }
  return baseline;
}

fs::path BaselineStore::folder_for(const Run& run) const {
  return folder_ / slug(model_name(run)) / slug(run.subject());
}

std::string reason_not_to_save(const Result& result) {
  const Verdict verdict = stored_verdict(result);
  // A missing or incomparable baseline is no obstacle, since saving a new one is the fix.
  if (std::ranges::any_of(verdict.issues, [](const Issue& issue) {
        return issue.cause != Cause::no_baseline && issue.cause != Cause::not_comparable;
      })) {
    return "its verdict is " + describe(verdict, result.simulated);
  }
  if (is_cut_short(result)) {
    return fmt::format("--time-limit left fewer than {} rounds", min_rounds);
  }
  for (const Run& run : result.runs) {
    if (std::ranges::any_of(run.measurements, was_busy)) {
      return fmt::format("another process was on the device while {} was timed", run.label);
    }
  }
  return "";
}

std::vector<Baseline> current_only(std::vector<Baseline> baselines) {
  std::vector<Baseline> current;
  for (Baseline& baseline : baselines) {
    if (std::ranges::none_of(current, [&](const Baseline& newer) {
          return newer.result.settings.sweep == baseline.result.settings.sweep &&
                 replaces(newer.run(), baseline.run());
        })) {
      current.push_back(std::move(baseline));
    }
  }
  return current;
}

}  // namespace gpuvet
