#pragma once

#include "sim/image/module_image.h"

// The readers and writers behind read_image and write_image.
namespace gpuvet::sim {

inline constexpr std::string_view elf_magic = "\177ELF";
inline constexpr std::uint16_t cuda_machine = 190;
inline constexpr std::uint16_t amdgpu_machine = 224;

inline constexpr std::string_view shared_section_prefix = ".nv.shared.";
inline constexpr unsigned char cuda_entry_flag = 0x10;  // In a symbol's st_other.
inline constexpr std::string_view descriptor_suffix = ".kd";
/// A descriptor starts with the static LDS size.
inline constexpr std::size_t descriptor_bytes = 64;

/// From sm_90 on, a kernel's shared memory size in a cubin includes the driver's reserved bytes.
std::uint64_t reserved_in_cubin(std::string_view architecture);

ModuleImage read_ptx(std::string_view text);
ModuleImage read_elf(std::string_view bytes);
std::size_t elf_length(const char* start);

}  // namespace gpuvet::sim
