#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/files.h"
#include "loaders/opencl/opencl.h"

namespace gpuvet::opencl {
namespace {

constexpr const char* pocl_cache_variable = "POCL_CACHE_DIR";

fs::path pocl_cache_folder(const Environment& environment) {
  const fs::path named = value_of(environment, pocl_cache_variable);
  const fs::path caches = value_of(environment, "XDG_CACHE_HOME");
  const fs::path home = value_of(environment, "HOME");
  return !named.empty()    ? named
         : !caches.empty() ? caches / "pocl/kcache"
         : !home.empty()   ? home / ".cache/pocl/kcache"
                           : "/tmp/pocl/kcache";
}

bool can_make_files_in(const fs::path& folder) {
  std::error_code ignored;
  fs::path nearest = fs::absolute(folder, ignored);
  while (nearest.has_relative_path() && !fs::exists(nearest, ignored)) {
    nearest = nearest.parent_path();
  }
  return fs::is_directory(nearest, ignored) && ::access(nearest.c_str(), W_OK | X_OK) == 0;
}

/// PoCL executes code from its cache, so the folder must be writable by this user only.
bool make_private_folder(const fs::path& folder) {
  ::mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace

void ensure_pocl_cache(const Environment& environment) {
  if (!value_of(environment, pocl_cache_variable).empty() ||
      can_make_files_in(pocl_cache_folder(environment))) {
    return;
  }
  // The name is fixed, so that each fresh worker does not compile every kernel again.
  std::error_code failure;
  const fs::path spare =
      fs::temp_directory_path(failure) / fmt::format("gpuvet-pocl-{}", ::geteuid());
  if (!failure && make_private_folder(spare)) {
    set_variable(pocl_cache_variable, spare);
  }
}

std::string pocl_cache_note() {
  const fs::path folder = pocl_cache_folder(current_environment());
  return can_make_files_in(folder)
             ? ""
             : fmt::format("; PoCL lists no device if it cannot write {} (set {} to move it)",
                           folder.string(), pocl_cache_variable);
}

}  // namespace gpuvet::opencl
