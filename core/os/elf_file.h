#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/os/files.h"

namespace gpuvet {

/// What the dynamic linker would make of an ELF file, learnt without running any of it.
struct ElfFile {
  enum class Kind { library, program, other, foreign, truncated, malformed };

  Kind kind = Kind::malformed;
  std::string processor;           // Such as "64-bit x86-64"; empty if the header is cut.
  std::uint64_t bytes_needed = 0;  // To the end of the last segment, as far as that is known.
  std::string soname;
  std::vector<std::string> needed;
};

/// Gives fewer bytes than asked for only at the end of the file.
using ReadBytes = std::function<std::string(std::uint64_t offset, std::size_t count)>;

/// Nothing if it is not ELF. It reads a few kilobytes, however large or damaged the file is.
std::optional<ElfFile> parse_elf(const ReadBytes& read, std::uint64_t file_bytes);
std::optional<ElfFile> parse_elf(std::string_view bytes);

/// Precondition: a regular file. Throws std::system_error.
std::optional<ElfFile> read_elf(const fs::path& path);

}  // namespace gpuvet
