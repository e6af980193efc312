#pragma once

// GitHub's Markdown. Every argument is plain text, except a `body`.

#include <string>
#include <string_view>

#include "core/text/text_table.h"

namespace gpuvet {

/// GitHub refuses a comment of over 65,536 characters.
inline constexpr std::size_t max_comment_bytes = 60'000;

/// Escapes text for one line or table cell. Zero-width spaces prevent mentions and automatic links.
std::string escape_markdown(std::string_view text);

std::string code_block(const std::string& text);

/// The first `left` columns are left-aligned, and the rest right-aligned.
std::string markdown_table(const TextTable& table, std::size_t left);

std::string markdown_list(const std::vector<std::string>& lines);

/// A block that is folded until the reader opens it.
std::string details_block(const std::string& summary, const std::string& body);

}  // namespace gpuvet
