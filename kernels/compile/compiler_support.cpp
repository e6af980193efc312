#include <algorithm>
#include <array>
#include <vector>

#include "core/text/text.h"
#include "kernels/compile/builder.h"

namespace gpuvet::kernels {
namespace {

struct SupportRange {
  const char* first_release;
  const char* dropped_in;  // Empty while it is supported.
  const char* architectures;
};

// NVRTC emits cubins from 11.1. Where the first release is uncertain, a row names a later one.
constexpr auto support_ranges = std::to_array<SupportRange>({
    {"11.1", "12", "sm_35 sm_37"},
    {"11.1", "13", "sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72"},
    {"11.1", "", "sm_75 sm_80 sm_86"},
    {"11.8", "", "sm_87 sm_89 sm_90"},
    {"12.8", "13", "sm_101"},
    {"12.8", "", "sm_100 sm_120"},
    {"12.9", "", "sm_103 sm_121"},
    {"13", "", "sm_88 sm_110"},
    {"5", "", "gfx900 gfx906 gfx908 gfx90a gfx90c gfx1010 gfx1011 gfx1012 gfx1030"},
    {"6", "",
     "gfx942 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1100 gfx1101 gfx1102 gfx1103"},
    {"6.3", "", "gfx1150 gfx1151 gfx1200 gfx1201"},
    {"7", "", "gfx950"},
});

}  // namespace

bool compiler_supports(const std::string& architecture, const std::string& release) {
  std::string name = architecture.substr(0, architecture.find(':'));
  if (name.starts_with("compute_")) {
    name.replace(0, name.find('_'), "sm");
  }
  return release.empty() || std::ranges::any_of(support_ranges, [&](const SupportRange& range) {
           return std::ranges::count(split(range.architectures, ' '), name) > 0 &&
                  !version_less(release, range.first_release) &&
                  (*range.dropped_in == '\0' || version_less(release, range.dropped_in));
         });
}

}  // namespace gpuvet::kernels
