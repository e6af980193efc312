#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include "core/text/text_table.h"

namespace gpuvet {

/// Escapes text for HTML or SVG, between tags or in a quoted attribute.
std::string escape_markup(std::string_view text);

/// Like fmt::format, but escapes every argument.
template <class... Texts>
std::string html(std::string_view pattern, const Texts&... texts) {
  return fmt::format(fmt::runtime(pattern), escape_markup(texts)...);
}

/// A whole document. `title` is text, and `body` is markup.
std::string html_page(std::string_view title, std::string_view css, std::string_view body);

/// A paragraph of explanation, in grey.
std::string html_note(std::string_view text);
/// `style` is a further CSS class.
std::string html_table(const TextTable& table, std::string_view style = "");

// In the functions below, `body` is markup and every other argument is text. If `body` is empty, so
// is the result.

/// `style` is the CSS class, and may be empty.
std::string element(std::string_view tag, std::string_view style, const std::string& body);
std::string html_table(std::string_view style, const std::string& body);
std::string html_details(std::string_view summary, const std::string& body);
/// Puts `heading`, which is markup too, before `body`.
std::string with_heading(const std::string& heading, const std::string& body);

/// `anchor` is "start", "middle" or "end".
std::string svg_text(double x, double y, std::string_view anchor, std::string_view text,
                     std::string_view style = "");
std::string svg_path(std::string_view style, std::string_view data);

}  // namespace gpuvet
