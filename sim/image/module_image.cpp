#include "sim/image/module_image.h"

#include <cstring>

#include "sim/image/formats.h"
#include "sim/image/tokens.h"

namespace gpuvet::sim {

std::string_view image_at(const void* start) {
  const auto* const text = static_cast<const char*>(start);
  // strncmp stops at the first difference, so it never reads past the end of a short invalid image.
  const bool is_elf = std::strncmp(text, "\177ELF\2\1\1", 7) == 0;
  return {text, is_elf ? elf_length(text) : std::strlen(text)};
}

ImageFormat format_of(std::string_view bytes) {
  if (bytes.starts_with(elf_magic)) {
    constexpr std::size_t machine_offset = 18;
    std::uint16_t machine = 0;
    if (bytes.size() >= machine_offset + sizeof machine) {
      std::memcpy(&machine, bytes.data() + machine_offset, sizeof machine);
    }
    if (machine == cuda_machine) {
      return ImageFormat::cubin;
    }
    return machine == amdgpu_machine ? ImageFormat::code_object : ImageFormat::unknown;
  }
  return Tokens(bytes).peek() == ".version" ? ImageFormat::ptx : ImageFormat::unknown;
}

ModuleImage read_image(std::string_view bytes) {
  switch (format_of(bytes)) {
    case ImageFormat::unknown: throw BadImage("the image is not PTX, a cubin or a code object");
    case ImageFormat::ptx: return read_ptx(bytes);
    default: return read_elf(bytes);
  }
}

}  // namespace gpuvet::sim
