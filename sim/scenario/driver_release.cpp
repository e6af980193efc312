#include "sim/scenario/driver_release.h"

#include <algorithm>

#include "core/text/text.h"

namespace gpuvet::sim {

bool is_driver_release(std::string_view text) {
  const std::vector<std::string> parts = split(text, '.');
  return parts.size() >= 2 && parts.size() <= 4 &&
         std::ranges::all_of(parts, [](const std::string& part) {
           return !part.empty() && part.size() <= 9 &&
                  part.find_first_not_of("0123456789") == std::string::npos;
         });
}

bool runs_on_kernel_driver(std::string_view library, std::string_view kernel) {
  const auto branch = [](std::string_view release) {
    return parse_integer(release.substr(0, release.find('.')));
  };
  return library == kernel || (branch(kernel) && branch(library) > branch(kernel));
}

}  // namespace gpuvet::sim
