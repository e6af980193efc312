#include <fmt/format.h>

#include "core/os/files.h"
#include "core/os/host.h"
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

}  // namespace

void ensure_pocl_cache(const Environment& environment) {
  if (!value_of(environment, pocl_cache_variable).empty() ||
      can_create_files_in(pocl_cache_folder(environment))) {
    return;
  }
  // The name is fixed, so that each fresh worker does not compile every kernel again.
  std::error_code failure;
  const fs::path spare =
      fs::temp_directory_path(failure) / fmt::format("gpuvet-pocl-{}", own_user_id());
  // PoCL runs the code in its cache, so no other user may be able to write there.
  if (!failure && make_private_folder(spare)) {
    set_variable(pocl_cache_variable, spare);
  }
}

std::string pocl_cache_note() {
  const fs::path folder = pocl_cache_folder(current_environment());
  return can_create_files_in(folder)
             ? ""
             : fmt::format("; PoCL lists no device if it cannot write {} (set {} to move it)",
                           folder.string(), pocl_cache_variable);
}

}  // namespace gpuvet::opencl
