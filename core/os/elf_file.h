#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/os/files.h"

namespace gpuvet {

/// What the dynamic linker would find in an ELF file, read without loading it.
struct ElfFile {
  enum class Kind { library, program, other, foreign, truncated, malformed };

  Kind kind = Kind::malformed;
  std::string processor;           // Such as "64-bit x86-64"; empty if the header is truncated.
  std::uint64_t bytes_needed = 0;  // The file size that the headers imply.
  std::string soname;
  std::vector<std::string> needed;
};

/// Returns fewer bytes than asked for only at the end of the file.
using ReadBytes = std::function<std::string(std::uint64_t offset, std::size_t count)>;

/// Returns nullopt if the file is not ELF. Reads a few kilobytes, however large or damaged the file
/// is.
std::optional<ElfFile> parse_elf(const ReadBytes& read, std::uint64_t file_bytes);
std::optional<ElfFile> parse_elf(std::string_view bytes);

/// Precondition: a regular file. Throws std::system_error.
std::optional<ElfFile> read_elf(const fs::path& path);

}  // namespace gpuvet
