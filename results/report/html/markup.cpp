#include "results/report/html/markup.h"

#include "core/text/text.h"

namespace gpuvet {

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string html_table(std::string_view style, const std::string& rows) {
  return rows.empty()
             ? ""
             : fmt::format("<div class=\"scroll\"><table class=\"{}\">\n{}</table></div>\n", style,
                           rows);
}

std::string html_details(std::string_view summary, const std::string& body) {
  return body.empty() ? ""
                      : html("<details><summary>{}</summary>\n", summary) + body + "</details>\n";
}

std::string html_numbers(const TextTable& table) {
  std::string rows;
  for (const std::vector<std::string>& row : table) {
    const std::string_view pattern = rows.empty() ? "<th>{}" : "<td>{}";
    rows += "<tr>";
    for (const std::string& cell : row) {
      rows += html(pattern, cell);
    }
    rows += '\n';
  }
  return html_table("numbers", rows);
}

}  // namespace gpuvet
