#include <algorithm>

#include "core/os/process_maps.h"
#include "tests/fuzz/fuzz_target.h"

void gpuvet::fuzz::try_input(std::string_view bytes) {
  const std::vector<MappedFile> files = parse_maps(bytes);
  for (const MappedFile& file : files) {
    require(file.path.is_absolute() && std::ranges::count(files, file) == 1);
  }
}
