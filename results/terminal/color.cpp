#include "results/terminal/color.h"

#include <array>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet {

Tone tone_of(ExitCode code) {
  return code == ExitCode::ok ? Tone::good : code == ExitCode::incomplete ? Tone::warn : Tone::bad;
}

std::string colored(const std::string& text, Tone tone) {
  const int ansi_color = tone == Tone::good ? 32 : tone == Tone::warn ? 33 : 31;
  return tone == Tone::plain ? text : fmt::format("\x1b[1;{}m{}\x1b[0m", ansi_color, text);
}

std::string highlight_keywords(std::string text) {
  // The spaces and colons keep a word in a count, such as "0 newly failing,", uncoloured.
  constexpr std::array<std::pair<const char*, Tone>, 9> keywords{{{"FAILED", Tone::bad},
                                                                  {"  regressed", Tone::bad},
                                                                  {"newly failing:", Tone::bad},
                                                                  {"no longer run:", Tone::bad},
                                                                  {"  improved", Tone::good},
                                                                  {"newly passing:", Tone::good},
                                                                  {"  inconclusive", Tone::warn},
                                                                  {"  caution", Tone::warn},
                                                                  {"warning:", Tone::warn}}};
  for (const auto& [keyword, tone] : keywords) {
    text = replace_all(std::move(text), keyword, colored(keyword, tone));
  }
  return text;
}

}  // namespace gpuvet
