#include "sim/exercise/linker_log.h"

#include <fstream>

#include "core/lists.h"
#include "sim/exercise/vendor_names.h"
#include "sim/hooks/hooks.h"

namespace gpuvet::sim {

LinkerLog read_linker_log(const fs::path& folder) {
  LinkerLog log;
  std::ifstream file(folder / hooks::linker_log);
  for (std::string line; std::getline(file, line) && !line.empty();) {
    log.is_empty = false;
    const std::string name = line.substr(1);
    const std::string stem = gpu_library_stem(fs::path(name).filename());
    if (line[0] == hooks::bound && family_of(name) != nullptr) {
      append_new(log.symbols, name);
    } else if (line[0] == hooks::searched && !stem.empty()) {
      append_new(log.searched_files, name);
    } else if (line[0] == hooks::opened && !stem.empty()) {
      const bool is_simulated = name.starts_with(folder.string());
      append_new(is_simulated ? log.libraries : log.real_files, is_simulated ? stem : name);
    }
  }
  return log;
}

}  // namespace gpuvet::sim
