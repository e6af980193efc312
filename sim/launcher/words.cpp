#include "sim/launcher/words.h"

#include <algorithm>
#include <mutex>

#include <getopt.h>

#include "core/error.h"

namespace gpuvet::sim {

CommandLine read_command_line(const Words& words, const std::vector<Flag>& flags) {
  const auto dashes = std::ranges::find(words, "--");
  CommandLine line{.program = {dashes == words.end() ? dashes : dashes + 1, words.end()}};
  Words own{"gpuvet"};
  own.insert(own.end(), words.begin(), dashes);
  std::ranges::replace(own, std::string("-h"), std::string("--help"));

  std::vector<char*> argv(own.size() + 1, nullptr);
  std::ranges::transform(own, argv.begin(), [](std::string& word) { return word.data(); });
  std::vector<option> options(flags.size() + 1);
  std::ranges::transform(flags, options.begin(), [](const Flag& flag) {
    return option{flag.name, flag.takes_value ? required_argument : no_argument, nullptr, 0};
  });

  static std::mutex getopt_state;
  const std::lock_guard lock(getopt_state);
  optind = 0;
  for (;;) {
    const std::size_t next = std::max(optind, 1);
    int found = 0;
    switch (
        ::getopt_long(static_cast<int>(own.size()), argv.data(), "-:", options.data(), &found)) {
      case -1: return line;
      case 0:
        // An abbreviation that worked today would have to work for ever.
        if (own[next].substr(2, own[next].find('=') - 2) != flags[found].name) {
          throw UsageError("unknown option '" + own[next] + "'");
        }
        flags[found].take(optarg != nullptr ? optarg : "");
        break;
      case 1: line.operands.emplace_back(optarg); break;
      case ':': throw UsageError(own[next] + " needs a value");
      default: throw UsageError("unknown option '" + own[next] + "'");
    }
  }
}

}  // namespace gpuvet::sim
