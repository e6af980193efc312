// An auditor for glibc's dynamic linker; see rtld-audit(7). LD_DEBUG would tell as much, but it
// keeps writing to its descriptor after the program has put a file of its own there.

#include <link.h>

#include "sim/exercise/witness_log.h"
#include "sim/exercise/witnesses.h"

namespace gpuvet::sim::witness {
namespace {

constinit Log links;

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
    links.add(sought, name);
  }
  return const_cast<char*>(name);
}

unsigned la_objopen(link_map* library, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  links.add(opened, library->l_name);
  // dlsym reports a binding if either end asks, so this misses only what is linked and never
  // called.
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

}  // namespace gpuvet::sim::witness
