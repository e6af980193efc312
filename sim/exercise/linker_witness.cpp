// An auditor for glibc's dynamic linker; see rtld-audit(7). LD_DEBUG would tell as much, but it
// keeps writing to its descriptor after the program has put a file of its own there.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <link.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sim/exercise/witnesses.h"

namespace gpuvet::sim::witness {
namespace {

std::array<char, 4096> log_path;
std::size_t folder_length = 0;

void record(char event, const char* name) {
  char newline = '\n';
  const std::array<iovec, 3> line{
      {{&event, 1}, {const_cast<char*>(name), std::strlen(name)}, {&newline, 1}}};
  const int log = ::open(log_path.data(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  [[maybe_unused]] const auto written = ::writev(log, line.data(), line.size());
  ::close(log);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): link.h's are reserved
#pragma GCC visibility push(default)
extern "C" {

unsigned la_version(unsigned version) {
  const char* const folder = std::getenv(folder_variable);
  if (folder == nullptr) {
    return 0;
  }
  folder_length = std::strlen(folder);
  std::snprintf(log_path.data(), log_path.size(), "%s/%s", folder, linker_log);
  record(started, "");
  return version;
}

char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned stage) {
  if (stage == LA_SER_ORIG) {
    record(sought, name);
  }
  return const_cast<char*>(name);
}

unsigned la_objopen(link_map* library, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  record(opened, library->l_name);
  const bool is_simulated = std::strncmp(library->l_name, log_path.data(), folder_length) == 0;
  // dlsym reports a binding if either end asks, so this misses only what is linked and never
  // called.
  return is_simulated ? LA_FLG_BINDTO : 0;
}

uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned /*index*/, uintptr_t* /*from*/,
                       uintptr_t* /*to*/, unsigned* /*flags*/, const char* name) {
  record(bound, name);
  return symbol->st_value;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace gpuvet::sim::witness
