#include "core/text/text.h"
#include "results/changes/page.h"
#include "results/report/html/markup.h"
#include "results/report/html/report_style.h"
#include "results/report/ranking.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

/// In addition to report_style. The page is meant to be short, so its headings take less room.
constexpr std::string_view changes_style = R"css(
h1 { font-size: 1.6rem; line-height: 1.25; margin-bottom: .8rem; }
h2 { font-size: 1.15rem; margin: 1.6rem 0 .4rem; }
h3 { font-size: 1.05rem; margin-top: 1.2rem; } h4 { margin-top: .8rem; }
h1, p, li { overflow-wrap: anywhere; } ul { margin: .3rem 0 .8rem; padding-left: 1.2rem; }
table, details table { font-size: 14px; } td { overflow-wrap: break-word; }
.number { text-align: right; white-space: nowrap; } details { margin-bottom: .8rem; }
@media print { table, details table { font-size: 10px; } h4 { break-after: avoid; } }
)css";

const char* css_class_of(Tone tone) {
  return tone == Tone::good ? "good" : tone == Tone::warn ? "warn" : tone == Tone::bad ? "bad" : "";
}

struct HtmlPrinter {
  std::string operator()(const page::Heading& heading) const {
    return element(fmt::format("h{}", heading.level), "", escape_markup(heading.text));
  }
  std::string operator()(const page::Paragraph& paragraph) const {
    return element("p", "", escape_markup(paragraph.text));
  }
  std::string operator()(const page::List& list) const {
    return element("ul", "", format_each("<li>{}\n", transformed(list.items, escape_markup)));
  }
  std::string operator()(const page::Preformatted& block) const {
    return element("pre", "", escape_markup(block.text));
  }
  std::string operator()(const page::Table& table) const {
    std::string rows;
    for (std::size_t row = 0; row < table.cells.size(); ++row) {
      std::string cells;
      for (std::size_t column = 0; column < table.cells[row].size(); ++column) {
        cells += fmt::format("<{}{}>{}", row == 0 ? "th" : "td",
                             column < table.text_columns ? "" : R"( class="number")",
                             escape_markup(table.cells[row][column]));
      }
      const bool has_tone = row > 0 && !table.tones.empty();
      rows += element("tr", has_tone ? css_class_of(table.tones[row - 1]) : "", cells);
    }
    const std::string body = html_table("", rows);
    return table.folded_under.empty() ? body : html_details(table.folded_under, body);
  }
};

}  // namespace

std::string html_changes(const ChangeReport& report) {
  std::string body =
      html("<h1>{}</h1>\n<p class=\"banner {}\">{}</p>\n", report.title,
           report.verdict ? css_class_of(tone_of(report.verdict->code)) : "", report.headline);
  body += element("p", "banner warn", report.simulated ? escape_markup(simulated_warning) : "");
  for (const page::Block& block : page::blocks_of(report)) {
    body += std::visit(HtmlPrinter{}, block);
  }
  return html_page(report.title, fmt::format("{}{}", report_style, changes_style), body);
}

}  // namespace gpuvet
