#include "core/text/github_actions.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/os/environment.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

/// The runner finds the older form of a command, "##[name]", anywhere in a line.
std::string without_old_commands(std::string text) {
  return replace_all(std::move(text), "##[", "## [");
}

std::string escape_command_data(std::string_view text) {
  return replace_all(replace_all(without_old_commands(printable(text)), "%", "%25"), "\n", "%0A");
}

}  // namespace

bool on_github_actions() {
  return value_of(current_environment(), "GITHUB_ACTIONS") == "true";
}

std::string safe_for_log(std::string_view text) {
  if (!on_github_actions()) {
    return printable(text);
  }
  std::vector<std::string> lines = split(without_old_commands(printable(text)), '\n');
  for (std::string& line : lines) {
    // A command starts with "::" after any white space, which includes Unicode's.
    const auto start = static_cast<std::size_t>(
        std::ranges::find_if(line, [](unsigned char c) { return c > ' ' && c < 0x80; }) -
        line.begin());
    if (line.compare(start, 2, "::") == 0) {
      line.insert(start + 1, " ");
    }
  }
  return join(lines, "\n");
}

std::string json_for_log(const std::string& document) {
  return printable(replace_all(document, "##[", R"(#\u0023[)"));  // No line starts with "::".
}

std::string workflow_command(const Annotation& annotation) {
  const std::string title =
      replace_all(replace_all(escape_command_data(annotation.title), ":", "%3A"), ",", "%2C");
  return fmt::format("::{} title={}::{}\n", annotation.is_error ? "error" : "warning", title,
                     escape_command_data(annotation.message));
}

}  // namespace gpuvet
