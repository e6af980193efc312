#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/immovable.h"

namespace gpuvet {

namespace fs = std::filesystem;

/// Throws UsageError, with the path and the cause, also for a file longer than `max_bytes`.
std::string read_file(const fs::path& path, std::size_t max_bytes);

/// For small system files that may be absent.
std::optional<std::string> try_read_file(const fs::path& path);

/// Fewer bytes only at the end of the file. Precondition: a regular file.
/// Throws std::system_error.
std::string read_part(const fs::path& path, std::uint64_t offset, std::size_t count);

/// Whether both paths lead to one file or folder.
bool is_same_file(const fs::path& first, const fs::path& second);

/// Whether it is a file that this user may run.
bool is_program(const fs::path& path);

/// With links resolved as far as they lead.
fs::path resolved(const fs::path& path);

/// Whatever stops this, the file keeps its old contents or has all of the new ones.
/// Creates missing folders. Throws UsageError.
void write_file_atomically(const fs::path& path, std::string_view contents);

/// Throws what write_file_atomically would, so that a long run can fail before it starts.
void check_writable(const fs::path& path);

/// Sorted; empty if the folder is missing or unreadable.
std::vector<fs::path> list_folder(const fs::path& folder);

/// A private folder under $TMPDIR, removed with its contents.
class TemporaryFolder : Immovable {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace gpuvet
