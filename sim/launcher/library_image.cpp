#include "sim/launcher/library_image.h"

#include <cstring>

#include <elf.h>

#include "core/error.h"

namespace gpuvet::sim {
namespace {

constexpr std::size_t max_library_bytes = 256 << 20;

/// Throws std::out_of_range.
template <class Record>
Record record_at(std::string_view bytes, std::size_t offset) {
  if (bytes.substr(offset).size() < sizeof(Record)) {
    throw std::out_of_range("truncated");
  }
  Record record{};
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

/// Returns the file offset of each exported function's name. Throws std::out_of_range.
std::map<std::string, std::size_t> find_exports(std::string_view bytes) {
  const auto header = record_at<Elf64_Ehdr>(bytes, 0);
  const auto section = [&](std::size_t index) {
    return record_at<Elf64_Shdr>(bytes, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  std::map<std::string, std::size_t> offsets;
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    for (std::size_t at = 0; table.sh_type == SHT_DYNSYM && at < table.sh_size;
         at += sizeof(Elf64_Sym)) {
      const auto symbol = record_at<Elf64_Sym>(bytes, table.sh_offset + at);
      if (symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) {
        const std::size_t offset = section(table.sh_link).sh_offset + symbol.st_name;
        offsets.emplace(bytes.substr(offset, bytes.find('\0', offset) - offset), offset);
      }
    }
  }
  return offsets;
}

}  // namespace

LibraryImage::LibraryImage(const fs::path& path) {
  try {
    bytes_ = read_file(path, max_library_bytes);
    name_offsets_ = find_exports(bytes_);
  } catch (const std::exception&) {
    name_offsets_.clear();
  }
  // Dropping the marker from the map stops a scenario from removing it and passing as a real stack.
  if (name_offsets_.erase("gpuvet_simulated") == 0) {
    throw Error(ExitCode::unavailable,
                path.string() + " is missing or damaged; build or unpack gpuvet again");
  }
}

void LibraryImage::remove(const std::string& name) {
  if (const auto found = name_offsets_.find(name); found != name_offsets_.end()) {
    bytes_[found->second] = '_';
  }
}

void LibraryImage::corrupt(Corruption corruption) {
  if (corruption == Corruption::unrelated) {
    for (const auto& [name, offset] : name_offsets_) {
      bytes_[offset] = '_';
    }
  } else if (corruption == Corruption::foreign && bytes_.starts_with(ELFMAG)) {
    bytes_[EI_CLASS] = ELFCLASS32;
  } else {
    bytes_ = corruption == Corruption::text ? std::string(200, '#') + '\n' : "";
  }
  name_offsets_.clear();
}

}  // namespace gpuvet::sim
