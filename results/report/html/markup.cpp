#include "results/report/html/markup.h"

#include "core/text/text.h"
#include "results/sequences.h"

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

std::string html_page(std::string_view title, std::string_view css, std::string_view body) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{}</title>\n<style>{}</style>\n{}</html>\n",
      escape_markup(title), css, body);
}

std::string html_note(std::string_view text) {
  return element("p", "dim", escape_markup(text));
}

std::string html_table(const TextTable& table, std::string_view style) {
  std::string rows;
  for (const std::vector<std::string>& row : table) {
    rows += "<tr>" +
            format_each(rows.empty() ? "<th>{}" : "<td>{}", transformed(row, escape_markup)) + '\n';
  }
  return html_table(trim("numbers " + std::string(style)), rows);
}

std::string element(std::string_view tag, std::string_view style, const std::string& body) {
  const std::string attribute = style.empty() ? "" : html(R"( class="{}")", style);
  return body.empty() ? "" : fmt::format("<{0}{1}>{2}</{0}>\n", tag, attribute, body);
}

std::string html_table(std::string_view style, const std::string& body) {
  return element("div", "scroll", element("table", style, body));
}

std::string html_details(std::string_view summary, const std::string& body) {
  return element("details", "", with_heading(html("<summary>{}</summary>\n", summary), body));
}

std::string with_heading(const std::string& heading, const std::string& body) {
  return body.empty() ? "" : heading + body;
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text,
                     std::string_view style) {
  return fmt::format(R"(<text{} x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)",
                     style.empty() ? "" : html(R"( class="{}")", style), x, y, anchor,
                     escape_markup(text));
}

std::string svg_path(std::string_view style, std::string_view data) {
  return fmt::format(R"(<path class="{}" d="{}"/>)", style, data);
}

}  // namespace gpuvet
