// Deliberate mistakes for the static analyser, which follows paths only in a unit's main file.

#include <cstdlib>
#include <string>

#include "tests/lint/canary.h"

namespace gpuvet::canary {

int null_dereference(bool wanted) {
  const int one = 1;
  const int* const pointer = wanted ? &one : nullptr;
  return *pointer;  // planted: clang-analyzer-core.NullDereference
}

void double_free() {
  void* const memory = std::malloc(1);
  std::free(memory);
  std::free(memory);  // planted: clang-analyzer-unix.Malloc
}

int use_after_delete() {
  const int* const number = new int(1);
  delete number;
  return *number;  // planted: clang-analyzer-cplusplus.NewDelete
}

int dead_store(int number) {
  int twice = 0;
  twice = 2 * number;  // planted: clang-analyzer-deadcode.DeadStores
  return number;
}

}  // namespace gpuvet::canary
