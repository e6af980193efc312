#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include "core/text/text_table.h"

namespace gpuvet {

/// Text that stays text in HTML and XML, between tags or in a quoted attribute.
std::string escape_markup(std::string_view text);

/// Like fmt::format, but every argument is text and stays text.
template <class... Texts>
std::string html(std::string_view pattern, const Texts&... texts) {
  return fmt::format(fmt::runtime(pattern), escape_markup(texts)...);
}

// Of these, `body` and `rows` are markup. An empty one gives nothing.

std::string html_table(std::string_view style, const std::string& rows);
std::string html_details(std::string_view summary, const std::string& body);

std::string html_numbers(const TextTable& table);

}  // namespace gpuvet
