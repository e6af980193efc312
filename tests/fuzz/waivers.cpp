#include "model/waivers/waivers.h"

#include "tests/fuzz/fuzz_target.h"

void gpuvet::fuzz::try_input(std::string_view bytes) {
  std::vector<Waiver> waivers;
  try {
    waivers = parse_waivers(bytes);
  } catch (const UsageError&) {
    return;
  }
  for (const Waiver& waiver : waivers) {
    const std::string text = to_waiver_file(waiver);
    require(to_waiver_file(parse_waivers(text).at(0)) == text);
  }
}
