#include "runner/supervisor/progress_bars.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/text/github_actions.h"
#include "core/text/text.h"
#include "results/terminal/color.h"

namespace gpuvet {
namespace {

/// Makes each byte one column wide, since terminals disagree on the width of other characters.
std::string ascii_line(std::string_view text) {
  std::string line;
  for (const char c : safe_for_log(text)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 || byte >= 0xc0) {  // The bytes in between continue a UTF-8 character.
      line += byte >= 0x80 ? '?' : std::max(c, ' ');
    }
  }
  return line;
}

}  // namespace

std::vector<std::string> format_bars(const std::vector<ProgressBar>& bars,
                                     const std::string& prefix, TerminalSize size, bool has_color) {
  const std::size_t columns = size.columns - 1;  // Some terminals wrap on the last column.
  const std::size_t rows = std::max<std::size_t>(size.rows - 1, 1);
  const std::span shown = std::span(bars).first(bars.size() > rows ? rows - 1 : bars.size());
  const std::size_t bar_width = std::min<std::size_t>(columns / 6, 24);
  std::size_t label_width = 0;
  for (const ProgressBar& bar : shown) {
    label_width = std::clamp(ascii_line(bar.label).size(), label_width, columns / 4);
  }

  std::vector<std::string> lines;
  for (const ProgressBar& bar : shown) {
    if (bar.device.empty()) {
      lines.push_back((prefix + ascii_line(bar.status)).substr(0, columns));
      continue;
    }
    const double done = bar.done > 0 ? std::min(bar.done, 1.0) : 0;
    const std::string filled(static_cast<std::size_t>(done * static_cast<double>(bar_width)), '#');
    const std::string start =
        fmt::format("{0}{1:<{2}.{2}} [", prefix, ascii_line(bar.label), label_width);
    std::string line = fmt::format("{}{:-<{}}] {:3.0f}% {}", start, filled, bar_width, 100 * done,
                                   ascii_line(bar.status))
                           .substr(0, columns);
    if (has_color && start.size() + filled.size() <= line.size()) {
      line.replace(start.size(), filled.size(), colored(filled, Tone::good));
    }
    lines.push_back(std::move(line));
  }
  if (const std::size_t hidden = bars.size() - shown.size(); hidden > 0) {
    lines.push_back((prefix + "and " + count_of(hidden, "more device")).substr(0, columns));
  }
  return lines;
}

}  // namespace gpuvet
