#include "loaders/discovery/library_search.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/os/linker_cache.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

constexpr const char* site_packages = "lib/python*/site-packages";

/// Lists entries that start with `prefix`: an exact match first, then the newest version first.
std::vector<fs::path> entries_starting(const fs::path& folder, const std::string& prefix) {
  std::vector<fs::path> matches = list_folder(folder);
  std::erase_if(
      matches, [&](const fs::path& path) { return !path.filename().string().starts_with(prefix); });
  std::ranges::sort(matches, [&](const fs::path& a, const fs::path& b) {
    return b.filename() != prefix && (a.filename() == prefix || version_less(b, a));
  });
  return matches;
}

/// Expands `pattern` under `base`. A '*' in `base` is literal.
std::vector<Location> expand(const Location& base, const fs::path& pattern) {
  std::vector<fs::path> paths{base.path};
  for (const std::string part : pattern.relative_path()) {
    for (const fs::path& path : std::exchange(paths, {})) {
      append_all(paths, part.ends_with('*')
                            ? entries_starting(path, part.substr(0, part.size() - 1))
                            : std::vector{path / part});
    }
  }
  std::vector<Location> places;
  places.reserve(paths.size());
  for (const fs::path& path : paths) {
    places.push_back({path, base.origin, base.source});
  }
  return places;
}

class FolderList {
 public:
  explicit FolderList(const InstallRoots& roots) : roots_(roots) {}

  void add(const Location& folder) { folders_.push_back(folder); }

  void add_root(const Location& root) {
    for (const char* subfolder : {"lib64", "lib", "targets/*/lib", "core*/lib"}) {
      append_all(folders_, expand(root, subfolder));
    }
  }

  void add_wheels(const Location& base, const fs::path& to_packages) {
    if (!roots_.wheel_folders.empty()) {
      append_all(folders_, expand(base, to_packages / roots_.wheel_folders));
    }
  }

  /// A Python install or a virtual environment.
  void add_python_prefix(const Location& prefix) {
    add_wheels(prefix, site_packages);
    if (roots_.in_python_prefix) {
      append_all(folders_, expand(prefix, "lib"));
    }
  }

  std::vector<Location> take() { return std::move(folders_); }

 private:
  const InstallRoots& roots_;
  std::vector<Location> folders_;
};

/// Returns the folders in a path-list variable, leaving out any outside a simulated root.
std::vector<Location> entries_of(const std::string& variable, SearchSource source,
                                 const LoadContext& context) {
  std::vector<Location> places;
  int entry = 0;
  for (const std::string& folder : split(value_of(context.environment, variable), ':')) {
    ++entry;
    if (!folder.empty() && context.can_see(fs::absolute(folder))) {
      places.push_back(
          {fs::absolute(folder), fmt::format("{}, entry {}", variable, entry), source});
    }
  }
  return places;
}

std::vector<Location> root_in(const std::string& variable, SearchSource source,
                              const LoadContext& context) {
  const std::string root = value_of(context.environment, variable);
  if (root.empty() || !context.can_see(fs::absolute(root))) {
    return {};
  }
  return {{fs::absolute(root), variable, source}};
}

/// Returns the folders in the linker's cache, then those in ld.so.conf in case the cache is stale.
std::vector<fs::path> linker_folders(const std::string& stem, const LoadContext& context) {
  std::vector<fs::path> folders;
  for (const fs::path& library :
       parse_linker_cache(try_read_file(context.on_machine("/etc/ld.so.cache")).value_or(""))) {
    if (library.filename().string().starts_with(stem + ".so")) {
      folders.push_back(library.parent_path());
    }
  }
  std::vector<fs::path> files = list_folder(context.on_machine("/etc/ld.so.conf.d"));
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".conf"; });
  files.push_back(context.on_machine("/etc/ld.so.conf"));
  for (const fs::path& file : files) {
    for (const std::string& line : split(try_read_file(file).value_or(""), '\n')) {
      const std::string_view entry = trim(std::string_view(line).substr(0, line.find('#')));
      if (entry.starts_with('/')) {
        folders.emplace_back(entry);
      }
    }
  }
  append_all(folders, {"/usr/lib64", "/lib64", "/usr/lib", "/lib"});
  return folders;
}

void add_user_installs(FolderList& list, const InstallRoots& roots, const LoadContext& context) {
  for (const std::string& variable : roots.variables) {
    for (const Location& root : root_in(variable, SearchSource::variable, context)) {
      list.add_root(root);
    }
  }
  for (const Location& packages :
       entries_of("PYTHONPATH", SearchSource::active_environment, context)) {
    list.add_wheels(packages, "");
  }
  for (const Location& prefix : root_in("VIRTUAL_ENV", SearchSource::active_environment, context)) {
    list.add_python_prefix(prefix);
  }
  for (const Location& prefix :
       root_in("CONDA_PREFIX", SearchSource::active_environment, context)) {
    list.add_root(prefix);
    list.add_wheels(prefix, site_packages);
  }
}

Location standard_location(const LoadContext& context) {
  return {context.on_machine("/"), "a standard install folder"};
}

void add_system_installs(FolderList& list, const InstallRoots& roots, const LoadContext& context) {
  const Location standard = standard_location(context);
  for (const std::string& pattern : roots.patterns) {
    for (const Location& root : expand(standard, pattern)) {
      list.add_root(root);
    }
  }
  for (const std::string& folder : roots.folders) {
    std::ranges::for_each(expand(standard, folder),
                          [&](const Location& place) { list.add(place); });
  }

  const std::string origin = "a Python wheel";
  for (const Location& programs : entries_of("PATH", SearchSource::machine, context)) {
    if (std::error_code ignored; fs::exists(programs.path / "python3", ignored)) {
      list.add_python_prefix({(programs.path / "").parent_path().parent_path(), origin});
    }
  }
  for (const Location& home : root_in("HOME", SearchSource::machine, context)) {
    list.add_python_prefix({home.path / ".local", origin});
  }
  list.add_wheels({context.on_machine("/usr/local"), origin}, "lib/python*/dist-packages");
  list.add_python_prefix({context.on_machine("/usr/local"), origin});
}

bool is_switched_off(const InstallRoots& roots, const LoadContext& context) {
  return context.environment.contains(roots.off_switch) &&
         context.environment.at(roots.off_switch).empty();
}

}  // namespace

std::optional<Location> find_program(const std::string& name, const InstallRoots& roots,
                                     const LoadContext& context) {
  std::vector<Location> folders = entries_of("PATH", SearchSource::variable, context);
  if (!is_switched_off(roots, context)) {
    for (const std::string& variable : roots.variables) {
      for (const Location& root : root_in(variable, SearchSource::variable, context)) {
        append_all(folders, expand(root, "bin"));
      }
    }
    for (const fs::path pattern : roots.patterns) {
      append_all(folders, expand(standard_location(context), pattern / "bin"));
    }
  }
  for (Location& place : folders) {
    if (place.path /= name; is_program(place.path)) {
      return place;
    }
  }
  return std::nullopt;
}

std::vector<Location> search_folders(const std::string& stem, const InstallRoots& roots,
                                     const LoadContext& context) {
  const bool linker_only = is_switched_off(roots, context);
  FolderList list(roots);
  for (const Location& folder :
       entries_of("LD_LIBRARY_PATH", SearchSource::library_path, context)) {
    list.add(folder);
  }
  if (!linker_only) {
    add_user_installs(list, roots, context);
  }
  for (const fs::path& folder : linker_folders(stem, context)) {
    list.add({context.on_machine(folder), "the system's library folders"});
  }
  if (!linker_only) {
    add_system_installs(list, roots, context);
  }
  return list.take();
}

std::vector<Location> folders_under(const Location& folder, const InstallRoots& roots) {
  FolderList list(roots);
  list.add(folder);
  list.add_root(folder);
  list.add_wheels(folder, "");
  list.add_wheels(folder, site_packages);
  return list.take();
}

std::vector<Location> install_folders(const Location& library, const InstallRoots& roots) {
  const std::string origin = fmt::format("the install of {}", library.path.filename().string());
  const fs::path wheel_folders = roots.wheel_folders;
  std::vector<Location> folders;
  for (const fs::path& file : {library.path, resolved(library.path)}) {
    const fs::path folder = file.parent_path();
    folders.push_back({folder, origin, library.source});

    fs::path packages = folder;
    std::ranges::for_each(wheel_folders,
                          [&](const fs::path&) { packages = packages.parent_path(); });
    const std::vector<Location> wheels = expand({packages, origin, library.source}, wheel_folders);
    if (std::ranges::count(wheels, folder, &Location::path) > 0) {
      append_all(folders, wheels);
    }
  }
  return folders;
}

}  // namespace gpuvet
