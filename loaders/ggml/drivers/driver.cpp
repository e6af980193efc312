#include "loaders/ggml/drivers/driver.h"

#include <algorithm>

#include "core/os/process_maps.h"
#include "loaders/discovery/library_file.h"

namespace gpuvet::ggml {

std::vector<LibraryInfo> describe_mapped(std::initializer_list<LinkedLibrary> libraries) {
  const std::vector<MappedFile> mapped = mapped_files();
  std::vector<LibraryInfo> described;
  for (const LinkedLibrary& library : libraries) {
    const auto file = std::ranges::find_if(mapped, [&](const MappedFile& one) {
      return one.path.filename().string().starts_with(library.stem + std::string(".so"));
    });
    if (file != mapped.end()) {
      described.push_back({library.name, version_in_name(file->path), file->path, linked_origin});
    }
  }
  return described;
}

}  // namespace gpuvet::ggml
