#include "loaders/discovery/pinning.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/os/child_process.h"
#include "core/text/text.h"
#include "loaders/api/errors.h"

namespace gpuvet {
namespace {

constexpr const char* library_path_variable = "LD_LIBRARY_PATH";

/// Holds the restarted process's id, so that a child that inherits it ignores it.
constexpr const char* restart_marker = "GPUVET_RESTARTED";

LoadError pin_failure(std::string cause, std::string fix) {
  return LoadError({diagnostic_code::pin_failed, std::move(cause), std::move(fix)});
}

LoadError as_pin_failure(Diagnostic diagnostic) {
  diagnostic.code = diagnostic_code::pin_failed;
  return LoadError(diagnostic);
}

/// On return, the first copy is intact and is in the pinned folder.
std::vector<LibraryCopy> locate_pinned_driver(const LibrarySpec& spec, const LoadContext& context) {
  const std::string folder = context.drivers.pin(*spec.driver_of);
  const std::string fix = fmt::format("after {}, name the folder that holds {}.so",
                                      pin_flag(*spec.driver_of), spec.stem);
  if (std::error_code ignored; !fs::is_directory(folder, ignored)) {
    throw pin_failure(
        fmt::format("{} {}", folder,
                    fs::exists(folder, ignored) ? "is not a folder" : "does not exist"),
        fix);
  }
  std::vector<LibraryCopy> copies = find_copies(spec, context);
  const auto pinned = std::ranges::find(copies, SearchSource::pin, &LibraryCopy::source);
  if (pinned == copies.end()) {
    throw pin_failure(fmt::format("{} holds no {}.so", folder, spec.stem), fix);
  }
  if (pinned->file_error) {
    Diagnostic diagnostic = *pinned->file_error;
    diagnostic.attempts = attempts_for({*pinned}, diagnostic.code);
    throw as_pin_failure(diagnostic);
  }
  return copies;
}

Library load_pinned_driver(const LibrarySpec& spec, const LoadContext& context) {
  try {
    return load_library(spec, locate_pinned_driver(spec, context), context);
  } catch (const LoadError& error) {
    throw as_pin_failure(error.diagnostic());
  }
}

std::vector<std::string> pinned_folders(const std::vector<LibrarySpec>& drivers,
                                        const LoadContext& context) {
  std::vector<std::string> folders;
  for (const LibrarySpec& spec : drivers) {
    if (!context.drivers.pin(*spec.driver_of).empty()) {
      const std::string folder = locate_pinned_driver(spec, context).front().path.parent_path();
      if (const auto at = folder.find_first_of(":;$"); at != std::string::npos) {
        throw pin_failure(fmt::format("{} has a '{}', which {} cannot hold", folder, folder[at],
                                      library_path_variable),
                          "name the folder through a symbolic link");
      }
      folders.push_back(folder);
    }
  }
  return folders;
}

}  // namespace

void restart_for_pins(const std::vector<LibrarySpec>& drivers, const LoadContext& context,
                      const std::vector<std::string>& arguments) {
  const std::string own_id = std::to_string(own_process_id());
  const bool restarted = value_of(context.environment, restart_marker) == own_id;
  set_variable(restart_marker, "");

  std::vector<std::string> folders = pinned_folders(drivers, context);
  const std::string old_path = value_of(context.environment, library_path_variable);
  const std::vector<std::string> entries = split(old_path, ':');
  if (std::ranges::mismatch(folders, entries, is_same_file).in1 == folders.end()) {
    return;
  }
  if (restarted) {
    throw pin_failure(
        fmt::format("{} was put on {}, but something removed it when the program restarted",
                    folders.front(), library_path_variable),
        "run the program without set-user-id, file capabilities or a wrapper that clears it");
  }
  if (!old_path.empty()) {  // An empty entry would mean the working folder.
    folders.push_back(old_path);
  }
  Command again{arguments, context.environment};
  again.environment[library_path_variable] = join(folders, ":");
  again.environment[restart_marker] = own_id;
  try {
    restart_process(again);
  } catch (const Error& error) {
    throw pin_failure(
        fmt::format("a pin restarts the program, but it {}", error.what()),
        fmt::format("put {} first on {} yourself", folders.front(), library_path_variable));
  }
}

void check_pinned_file(const fs::path& pin, const Library& driver) {
  if (std::error_code ignored;
      fs::is_regular_file(pin, ignored) && !is_same_file(pin, driver.info.path)) {
    throw LoadError(
        driver.with_attempts({diagnostic_code::pin_failed,
                              fmt::format("{} was pinned, but {} was loaded from its folder",
                                          pin.string(), driver.info.path),
                              "put each driver in a folder of its own"}));
  }
}

PinnedDriver::PinnedDriver(const LibrarySpec& spec, const LoadContext& context)
    : spec_(spec), library_(load_pinned_driver(spec, context)) {
  prove();
}

// Files are compared with stat(): in a container, the device number in the memory map can differ.
void PinnedDriver::prove() const {
  const fs::path& pinned = library_.found.path;
  const auto fail = [&](const std::string& cause, const char* fix) {
    throw LoadError(library_.with_attempts({diagnostic_code::pin_failed, cause, fix}));
  };
  const auto fail_for_other_copy = [&](const fs::path& other) {
    fail(fmt::format("{} is mapped as well as the pinned {}", other.string(), library_.info.path),
         "unset LD_PRELOAD, and look for a library whose RPATH leads to the other copy");
  };
  bool mapped = false;
  for (const auto& [path, deleted] : mapped_files()) {
    const bool is_pinned = path == library_.info.path || is_same_file(path, pinned);
    if (!is_pinned && !path.filename().string().starts_with(spec_.stem + ".so")) {
      continue;
    }
    if (deleted) {
      fail(fmt::format("{} was deleted or replaced after it was mapped", path.string()),
           "run again once the driver's installation has finished");
    }
    if (!is_pinned) {
      fail_for_other_copy(path);
    }
    mapped = true;
  }
  // A file of any name may have the driver's soname.
  const fs::path by_name = spec_.soname.empty() ? "" : mapped_file_named(spec_.soname.c_str());
  if (!by_name.empty() && !is_same_file(by_name, pinned)) {
    fail_for_other_copy(by_name);
  }
  if (!mapped) {
    fail(fmt::format("/proc/self/maps does not show {}", pinned.string()), "mount /proc");
  }
}

}  // namespace gpuvet
