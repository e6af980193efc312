// Prints the blocks of a page as Markdown and as plain text.

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/changes/page.h"
#include "results/markdown/markdown.h"
#include "results/report/ranking.h"
#include "results/sequences.h"
#include "results/workload/labels.h"

namespace gpuvet {
namespace {

struct MarkdownPrinter {
  std::string operator()(const page::Heading& heading) const {
    return fmt::format("{} {}\n\n", std::string(heading.level + 1, '#'),
                       escape_markdown(heading.text));
  }
  std::string operator()(const page::Paragraph& paragraph) const {
    return escape_markdown(paragraph.text) + "\n\n";
  }
  std::string operator()(const page::List& list) const { return markdown_list(list.items); }
  std::string operator()(const page::Preformatted& block) const { return code_block(block.text); }
  std::string operator()(const page::Table& table) const {
    const std::string body = markdown_table(table.cells, table.text_columns);
    return table.folded_under.empty() ? body : details_block(table.folded_under, body);
  }
};

struct TextPrinter {
  std::string operator()(const page::Heading& heading) const {
    return fmt::format("{}\n{}\n", heading.text,
                       std::string(std::min<std::size_t>(heading.text.size(), 80),
                                   heading.level == 2 ? '=' : '-'));
  }
  std::string operator()(const page::Paragraph& paragraph) const { return paragraph.text + "\n\n"; }
  std::string operator()(const page::List& list) const {
    return format_each("- {}\n", list.items) + '\n';
  }
  std::string operator()(const page::Preformatted& block) const {
    return format_each("    {}\n", split(trim(block.text), '\n')) + '\n';
  }
  std::string operator()(const page::Table& table) const {
    return align_columns(table.cells) + '\n';
  }
};

}  // namespace

std::string markdown_changes(const ChangeReport& report) {
  constexpr std::size_t max_headline_bytes = 2000;
  const std::string start =
      fmt::format("## {}\n\n**{}**\n\n{}", escape_markdown(report.title),
                  escape_markdown(trim(short_text(report.headline, max_headline_bytes))),
                  report.simulated ? fmt::format("> {}\n\n", simulated_warning) : "");
  std::vector<std::string> parts = transformed(page::blocks_of(report), [](const page::Block& one) {
    return std::visit(MarkdownPrinter{}, one);
  });
  // The largest parts give way first, so that a long table cannot push out the method.
  const std::string stand_in = "*This part is too long for a comment. The HTML report has it.*\n\n";
  std::size_t size = start.size() + join(parts, "").size();
  while (size > max_comment_bytes && !parts.empty()) {
    std::string& largest = *std::ranges::max_element(parts, {}, &std::string::size);
    if (largest.size() <= stand_in.size()) {
      break;
    }
    size -= largest.size() - stand_in.size();
    largest = stand_in;
  }
  return start + join(parts, "");
}

std::string text_changes(const ChangeReport& report) {
  return join(transformed(page::blocks_of(report),
                          [](const page::Block& one) { return std::visit(TextPrinter{}, one); }),
              "");
}

}  // namespace gpuvet
