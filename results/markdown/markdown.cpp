#include "results/markdown/markdown.h"

#include <cctype>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/sequences.h"

namespace gpuvet {

std::string escape_markdown(std::string_view text) {
  constexpr std::string_view invisible = "&#8203;";
  const std::string clean = printable(text);
  std::string escaped;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    const char c = clean[i];
    const bool is_joined = i + 1 < clean.size() && clean[i + 1] != ' ';
    if (std::string_view("\\`*_[]<>|~&$#").find(c) != std::string_view::npos ||
        (i == 0 && std::ispunct(static_cast<unsigned char>(c)) != 0)) {
      escaped += '\\';
    }
    escaped += c == '\n' || c == '\t' ? ' ' : c;
    if ((is_joined &&
         (c == '@' || c == '#' ||
          (c == ':' && std::isdigit(static_cast<unsigned char>(clean[i + 1])) == 0))) ||
        escaped.ends_with("www") || escaped.ends_with("GH-") || escaped.ends_with("gh-")) {
      escaped += invisible;
    }
  }
  return escaped;
}

std::string code_block(const std::string& text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) {
    fence += fence;
  }
  return fmt::format("{0}text\n{1}\n{0}\n\n", fence, trim(printable(text)));
}

std::string markdown_table(const TextTable& table, std::size_t left) {
  std::string text;
  for (const std::vector<std::string>& row : table) {
    text += format_each("| {} ", transformed(row, escape_markdown)) + "|\n";
    if (&row == table.data()) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        text += i < left ? "| --- " : "| ---: ";
      }
      text += "|\n";
    }
  }
  return text + '\n';
}

std::string markdown_list(const std::vector<std::string>& lines) {
  return format_each("- {}\n", transformed(lines, escape_markdown)) + (lines.empty() ? "" : "\n");
}

std::string details_block(const std::string& summary, const std::string& body) {
  // The summary is a line of its own, so that it is Markdown and not HTML.
  return fmt::format("<details><summary>\n\n{}\n\n</summary>\n\n{}</details>\n\n",
                     escape_markdown(summary), body);
}

}  // namespace gpuvet
