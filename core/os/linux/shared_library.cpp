#include "core/os/shared_library.h"

#include <dlfcn.h>
#include <link.h>

namespace gpuvet {
namespace {

fs::path mapped_file(void* handle) {
  link_map* map = nullptr;
  if (handle == nullptr || ::dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) {
    return {};
  }
  return resolved(map->l_name);
}

}  // namespace

// RTLD_NOW: an unresolved symbol must be an error here, not a crash in the middle of a case.
SharedLibrary::SharedLibrary(const fs::path& path)
    : handle_(::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) {
    throw OpenError(::dlerror());
  }
}

void* SharedLibrary::symbol(const char* name) const {
  return ::dlsym(handle_, name);
}

fs::path SharedLibrary::path() const {
  return mapped_file(handle_);
}

fs::path mapped_file_named(const char* soname) {
  return mapped_file(::dlopen(soname, RTLD_LAZY | RTLD_NOLOAD));
}

fs::path mapped_file_of(const void* address) {
  Dl_info info{};
  if (::dladdr(address, &info) == 0 || info.dli_fname == nullptr) {
    return {};
  }
  return resolved(info.dli_fname);
}

}  // namespace gpuvet
