#include "core/os/elf_file.h"
#include "tests/fuzz/fuzz_target.h"

void gpuvet::fuzz::try_input(std::string_view bytes) {
  if (const std::optional<ElfFile> file = parse_elf(bytes)) {
    const bool is_cut = file->bytes_needed > bytes.size();
    require(is_cut == (file->kind == ElfFile::Kind::truncated));
  }
}
