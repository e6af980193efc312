#include "loaders/discovery/library_copies.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/os/shared_library.h"
#include "loaders/api/errors.h"
#include "loaders/discovery/library_file.h"

namespace gpuvet {
namespace {

bool is_copy_of(const std::string& stem, const fs::path& file) {
  const std::string name = file.filename();
  return name == stem + ".so" || (name.starts_with(stem + ".so.") && major_in_name(file));
}

bool is_copy_of(const LibrarySpec& spec, const fs::path& file) {
  const std::string name = file.filename();
  return is_copy_of(spec.stem, file) ||
         std::ranges::any_of(spec.other_stems, [&](const std::string& stem) {
           return is_copy_of(stem, file) || (name.starts_with(stem + '-') && name.ends_with(".so"));
         });
}

bool is_foreign(const Copy& copy) {
  return copy.flaw && copy.flaw->code == diagnostic_code::wrong_architecture;
}

/// The lowest wins. docs/reference/loading.md explains the order.
struct Rank {
  bool foreign = false;
  bool unpinned = false;
  bool unversioned = false;  // A development link, or a stub.
  bool not_the_soname = false;
  Source source = Source::machine;
  std::vector<bool> objections;
  std::int64_t age_on_machine = 0;  // No setting orders the machine's own installs.
  std::size_t folder = 0;
  std::int64_t age = 0;
  std::string name;  // Of one version's names the soname is the shortest, so it sorts first.

  auto operator<=>(const Rank&) const = default;
};

std::pair<Rank, Copy> assess(const Place& file, std::size_t folder, const LibrarySpec& spec,
                             const Preferences& preferences) {
  Copy copy{file, find_flaw(file.path)};
  const std::optional<std::int64_t> major = major_in_name(file.path);
  Rank rank{.foreign = is_foreign(copy),
            .unpinned = file.source != Source::pin,
            .unversioned = !major,
            .not_the_soname = file.path.filename() != spec.soname,
            .source = file.source,
            .age_on_machine = file.source == Source::machine ? -major.value_or(0) : 0,
            .folder = folder,
            .age = -major.value_or(0),
            .name = file.path.filename()};
  for (const PlaceCheck& object : preferences.objections) {
    const std::string objection = object(file);
    rank.objections.push_back(!objection.empty());
    copy.objection = copy.objection.empty() ? objection : copy.objection;
  }
  return {rank, copy};
}

/// Drops later routes to a file or folder that is already listed.
template <class Item>
void keep_distinct(std::vector<Item>& items) {
  std::set<fs::path> seen;
  std::erase_if(items, [&](const Item& item) { return !seen.insert(resolved(item.path)).second; });
}

std::vector<Copy> copies_in(const std::vector<Place>& folders, const LibrarySpec& spec,
                            const Preferences& preferences) {
  std::vector<std::pair<Rank, Copy>> ranked;
  std::set<std::pair<fs::path, Source>> listed;
  for (const auto& [folder, origin, source] : folders) {
    if (listed.emplace(resolved(folder), source).second) {
      for (const fs::path& file : list_folder(folder)) {
        if (is_copy_of(spec, file)) {
          ranked.push_back(assess({file, origin, source}, listed.size(), spec, preferences));
        }
      }
    }
  }
  std::ranges::sort(ranked, {}, &std::pair<Rank, Copy>::first);
  std::vector<Copy> copies;
  std::ranges::transform(ranked, std::back_inserter(copies), &std::pair<Rank, Copy>::second);
  keep_distinct(copies);
  return copies;
}

std::vector<Place> folders_for(const LibrarySpec& spec, const LoadContext& context,
                               const Preferences& preferences) {
  std::vector<Place> folders = search_folders(spec.stem, spec.roots, context);
  if (preferences.beside) {
    // After the folders that the same setting lists, since the linker would take those.
    const std::vector<Place> install = install_folders(*preferences.beside, spec.roots);
    const auto first_unset = std::ranges::find(folders, Source::machine, &Place::source);
    folders.insert(first_unset, install.begin(), install.end());
  }
  if (const std::string pin = spec.driver_of ? context.drivers.pin(*spec.driver_of) : "";
      !pin.empty()) {
    const auto pinned = folders_under({pin, pin_flag(*spec.driver_of), Source::pin}, spec.roots);
    folders.insert(folders.begin(), pinned.begin(), pinned.end());
  }
  return folders;
}

}  // namespace

std::vector<Copy> find_copies(const LibrarySpec& spec, const LoadContext& context,
                              const Preferences& preferences) {
  std::vector<Copy> copies = copies_in(folders_for(spec, context, preferences), spec, preferences);
  // Whatever the search says, the vendor's other libraries get the copy that is already there.
  if (!spec.soname.empty() && !value_of(context.environment, "LD_PRELOAD").empty() &&
      (copies.empty() || copies.front().source != Source::pin)) {
    const fs::path loaded = mapped_file_named(spec.soname.c_str());
    if (!loaded.empty() && context.can_see(loaded) &&
        (copies.empty() || !is_same_file(loaded, copies.front().path))) {
      copies.insert(copies.begin(), {{loaded, "LD_PRELOAD", Source::library_path}});
      keep_distinct(copies);
    }
  }
  return copies;
}

std::vector<Copy> locate_library(const LibrarySpec& spec, const LoadContext& context,
                                 const Preferences& preferences) {
  std::vector<Copy> copies = find_copies(spec, context, preferences);
  if (!copies.empty()) {
    return copies;
  }
  Diagnostic problem{diagnostic_code::not_found,
                     fmt::format("{} ({}) is not installed",
                                 spec.soname.empty() ? spec.stem + ".so" : spec.soname, spec.name),
                     fmt::format("{}, or add its folder to LD_LIBRARY_PATH", spec.install_hint)};
  std::vector<Place> folders = folders_for(spec, context, preferences);
  keep_distinct(folders);
  for (const Place& folder : folders) {
    if (std::error_code ignored; fs::is_directory(folder.path, ignored)) {
      problem.details.push_back(fmt::format("looked  {}", folder.path.string()));
    } else if (folder.source == Source::library_path) {
      problem.details.push_back(
          fmt::format("looked  {}   from {}: no such folder", folder.path.string(), folder.origin));
    }
  }
  throw LoadError(problem);
}

std::vector<Copy> locate_target_library(const LibrarySpec& spec, const LoadContext& context,
                                        const Preferences& preferences) {
  if (context.pin.empty()) {
    return locate_library(spec, context, preferences);
  }
  const Place pin{context.pin, "the target's @PATH", Source::pin};
  const auto failure = [&](std::string_view cause) {
    return LoadError(
        {diagnostic_code::pin_failed, fmt::format("{} {}", pin.path.string(), cause),
         fmt::format("after the @, name {}.so or the folder that holds it", spec.stem)});
  };
  std::error_code error;
  if (!fs::exists(fs::symlink_status(pin.path, error))) {
    throw failure("does not exist");
  }
  if (!fs::is_directory(pin.path, error)) {
    const Copy copy{pin, find_flaw(pin.path)};
    if (fs::is_other(pin.path, error) || is_foreign(copy)) {
      throw failure("is not a library for this machine");
    }
    return {copy};
  }
  std::vector<Copy> copies = copies_in(folders_under(pin, spec.roots), spec, preferences);
  if (copies.empty() || is_foreign(copies.front())) {
    throw failure(fmt::format("holds no {}.so for this machine", spec.stem));
  }
  return copies;
}

std::optional<Place> pinned_copy(const LibrarySpec& spec, const LoadContext& context,
                                 const Preferences& preferences) {
  if (context.pin.empty()) {
    return std::nullopt;
  }
  const std::vector<Copy> copies = locate_target_library(spec, context, preferences);
  return static_cast<const Place&>(copies.front());
}

PlaceCheck object_to_other_major_than(const std::optional<Place>& partner) {
  return [=](const Place& copy) {
    return partner && major_in_name(copy.path) != major_in_name(partner->path)
               ? "not the version of " + partner->path.filename().string()
               : "";
  };
}

PlaceCheck object_to_lacking(const LibrarySpec& partner) {
  return [partner](const Place& library) {
    return library.source == Source::machine &&
                   copies_in(install_folders(library, partner.roots), partner, {}).empty()
               ? fmt::format("its install has no {}", partner.name)
               : "";
  };
}

std::vector<Attempt> attempts_at(const std::vector<Copy>& copies, const std::string& refusal) {
  std::vector<Attempt> attempts;
  attempts.reserve(copies.size());
  for (const Copy& copy : copies) {
    attempts.push_back({copy.path, copy.origin, attempt_outcome::unused,
                        copy.flaw                 ? copy.flaw->code
                        : !copy.objection.empty() ? copy.objection
                                                  : "shadowed"});
  }
  attempts.front().outcome = refusal.empty() ? attempt_outcome::loaded : attempt_outcome::refused;
  attempts.front().reason = refusal;
  return attempts;
}

}  // namespace gpuvet
