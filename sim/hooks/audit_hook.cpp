// An audit library for glibc's dynamic linker; see rtld-audit(7). LD_DEBUG gives the same data, but
// keeps writing to its descriptor after the program has reused that number for a file.

#include <link.h>

#include "sim/hooks/hook_log.h"
#include "sim/hooks/hooks.h"

namespace gpuvet::sim::hooks {
namespace {

constinit HookLog links;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): link.h's are reserved
#pragma GCC visibility push(default)
extern "C" {

unsigned la_version(unsigned version) {
  links.name(linker_log);
  links.add(started, "");
  return version;
}

char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned stage) {
  if (stage == LA_SER_ORIG) {
    links.add(searched, name);
  }
  return const_cast<char*>(name);
}

unsigned la_objopen(link_map* library, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  links.add(opened, library->l_name);
  // A dlsym binding is reported if either side asks for it, so this misses only functions that are
  // linked and never called.
  return links.shares_folder_with(library->l_name) ? LA_FLG_BINDTO : 0;
}

uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned /*index*/, uintptr_t* /*from*/,
                       uintptr_t* /*to*/, unsigned* /*flags*/, const char* name) {
  links.add(bound, name);
  return symbol->st_value;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace gpuvet::sim::hooks
