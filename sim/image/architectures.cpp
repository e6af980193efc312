#include "sim/image/architectures.h"

#include <algorithm>
#include <array>

#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

using Processor = std::pair<std::string_view, std::uint32_t>;

// The low byte of e_flags.
constexpr std::array<Processor, 31> processors{
    {{"gfx803", 0x2a},  {"gfx900", 0x2c},  {"gfx902", 0x2d},  {"gfx904", 0x2e},  {"gfx906", 0x2f},
     {"gfx908", 0x30},  {"gfx909", 0x31},  {"gfx90a", 0x3f},  {"gfx90c", 0x32},  {"gfx940", 0x40},
     {"gfx941", 0x4b},  {"gfx942", 0x4c},  {"gfx950", 0x4f},  {"gfx1010", 0x33}, {"gfx1011", 0x34},
     {"gfx1012", 0x35}, {"gfx1030", 0x36}, {"gfx1031", 0x37}, {"gfx1032", 0x38}, {"gfx1033", 0x39},
     {"gfx1034", 0x3e}, {"gfx1035", 0x3d}, {"gfx1036", 0x45}, {"gfx1100", 0x41}, {"gfx1101", 0x46},
     {"gfx1102", 0x47}, {"gfx1103", 0x44}, {"gfx1150", 0x43}, {"gfx1151", 0x4a}, {"gfx1200", 0x48},
     {"gfx1201", 0x4e}}};

/// Each feature has two bits in e_flags. The values 0 and 1 mean that any setting works.
struct Feature {
  std::string_view name;
  std::uint32_t mask;
  std::uint32_t bits;
};

constexpr std::array<Feature, 4> features{{{"sramecc-", 0xc00, 0x800},
                                           {"sramecc+", 0xc00, 0xc00},
                                           {"xnack-", 0x300, 0x200},
                                           {"xnack+", 0x300, 0x300}}};

bool code_object_runs_on(std::string_view image, std::string_view device) {
  const std::vector<std::string> wanted = split(image, ':');
  const std::vector<std::string> offered = split(device, ':');
  return std::ranges::all_of(
      wanted, [&](const std::string& part) { return std::ranges::count(offered, part) != 0; });
}

}  // namespace

int sm_number(std::string_view architecture) {
  if (architecture.ends_with('a') || architecture.ends_with('f')) {
    architecture.remove_suffix(1);
  }
  const auto number =
      architecture.starts_with("sm_") ? parse_integer(architecture.substr(3)) : std::nullopt;
  return number && *number >= 10 && *number <= 999 ? static_cast<int>(*number) : 0;
}

std::optional<std::uint32_t> amdgpu_flags(std::string_view architecture) {
  const std::vector<std::string> parts = split(architecture, ':');
  const auto* const processor = std::ranges::find(processors, parts[0], &Processor::first);
  if (processor == processors.end()) {
    return std::nullopt;
  }
  std::uint32_t flags = processor->second;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto* const feature = std::ranges::find(features, parts[i], &Feature::name);
    if (feature == features.end() || (flags & feature->mask) != 0) {
      return std::nullopt;
    }
    flags |= feature->bits;
  }
  return flags;
}

std::string amdgpu_architecture(std::uint32_t flags) {
  const auto* const processor = std::ranges::find(processors, flags & 0xff, &Processor::second);
  std::string name(processor == processors.end() ? "an unknown processor" : processor->first);
  for (const Feature& feature : features) {
    if ((flags & feature.mask) == feature.bits) {
      name.append(":").append(feature.name);
    }
  }
  return name;
}

bool runs_on(const ModuleImage& image, std::string_view device) {
  if (image.format == ImageFormat::code_object) {
    return code_object_runs_on(image.architecture, device);
  }
  const int built_for = sm_number(image.architecture);
  const int present = sm_number(device);
  if (image.architecture.ends_with('a')) {
    return built_for == present;
  }
  // Only PTX without a suffix runs on a later major version.
  const bool portable = image.format == ImageFormat::ptx && !image.architecture.ends_with('f');
  return built_for <= present && (portable || built_for / 10 == present / 10);
}

int newest_ptx_version(int cuda_version) {
  const int major = cuda_version / 1000;
  const int minor = cuda_version % 1000 / 10;
  // 12.6 has no new PTX.
  return 10 * (major - 4) + (major == 12 && minor >= 6 ? minor - 1 : minor);
}

}  // namespace gpuvet::sim
