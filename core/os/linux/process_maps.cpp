#include "core/os/process_maps.h"

#include <algorithm>

#include "core/lists.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

/// Skips the address, permission, offset, device and inode columns. The name may contain spaces.
std::string_view name_column(std::string_view line) {
  for (int column = 0; column < 5; ++column) {
    line.remove_prefix(std::min(line.find(' '), line.size()));
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  }
  return line;
}

}  // namespace

std::vector<MappedFile> parse_maps(std::string_view text) {
  constexpr std::string_view deleted_mark = " (deleted)";
  std::vector<MappedFile> files;
  for (const std::string& line : split(text, '\n')) {
    std::string_view name = name_column(line);
    const bool deleted = name.ends_with(deleted_mark);
    name.remove_suffix(deleted ? deleted_mark.size() : 0);
    if (name.starts_with('/')) {
      // The kernel escapes newlines, and nothing else.
      append_new(files, {replace_all(std::string(name), R"(\012)", "\n"), deleted});
    }
  }
  return files;
}

std::vector<MappedFile> mapped_files() {
  return parse_maps(try_read_file("/proc/self/maps").value_or(""));
}

}  // namespace gpuvet
