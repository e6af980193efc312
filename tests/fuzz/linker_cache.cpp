#include "core/os/linker_cache.h"

#include "tests/fuzz/fuzz_target.h"

void gpuvet::fuzz::try_input(std::string_view bytes) {
  for (const fs::path& library : parse_linker_cache(bytes)) {
    require(library.is_absolute() && bytes.find(library.native()) != std::string_view::npos);
  }
}
