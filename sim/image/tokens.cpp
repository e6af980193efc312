#include "sim/image/tokens.h"

#include <algorithm>
#include <charconv>

#include "sim/image/module_image.h"

namespace gpuvet::sim {
namespace {

constexpr std::string_view word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.";

/// Returns the position just past the next `mark`, or the end of the text.
std::size_t past(std::string_view text, std::string_view mark, std::size_t from) {
  const std::size_t found = text.find(mark, from);
  return found == std::string_view::npos ? text.size() : found + mark.size();
}

std::size_t token_length(std::string_view rest) {
  if (rest.starts_with('"')) {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != '"' && rest[end] != '\n') {
      end += rest[end] == '\\' ? 2 : 1;
    }
    return end + 1;
  }
  return std::max<std::size_t>(rest.find_first_not_of(word_characters), 1);
}

}  // namespace

Tokens::Tokens(std::string_view text) : text_(text) {
  advance(0);
}

void Tokens::advance(std::size_t from) {
  for (;;) {
    from = std::min(text_.find_first_not_of(" \t\r\n", from), text_.size());
    const std::string_view rest = text_.substr(from);
    if (rest.starts_with("//")) {
      from = past(text_, "\n", from);
    } else if (rest.starts_with("/*")) {
      from = past(text_, "*/", from + 2);
    } else {
      next_ = rest.substr(0, token_length(rest));
      return;
    }
  }
}

std::string_view Tokens::take() {
  if (next_.empty()) {
    reject("the text ends too early");
  }
  const std::string_view token = next_;
  last_offset_ = token.data() - text_.data();
  advance(last_offset_ + token.size());
  return token;
}

bool Tokens::accept(std::string_view token) {
  return next_ == token && !take().empty();
}

void Tokens::expect(std::string_view token) {
  if (take() != token) {
    reject("expected '" + std::string(token) + "'");
  }
}

void Tokens::skip_group(std::string_view open, std::string_view close) {
  for (std::size_t depth = 1; depth != 0;) {
    const std::string_view token = take();
    depth += token == open ? 1 : 0;
    depth -= token == close ? 1 : 0;
  }
}

std::string_view Tokens::take_line() {
  take();
  const std::size_t end = std::min(text_.find('\n', last_offset_), text_.size());
  advance(end);
  return text_.substr(last_offset_, end - last_offset_);
}

std::uint64_t Tokens::take_array_bytes(std::uint64_t element_bytes) {
  std::uint64_t bytes = element_bytes;
  while (accept("[")) {
    const auto count = parse_literal(take());
    if (!count || *count == 0 || *count > max_variable_bytes / bytes || !accept("]")) {
      reject("an array's size must be a plain number, from 1 to a terabyte");
    }
    bytes *= *count;
  }
  return bytes;
}

void Tokens::reject(const std::string& reason) const {
  const auto line = 1 + std::ranges::count(text_.substr(0, last_offset_), '\n');
  throw BadImage("line " + std::to_string(line) + ": " + reason);
}

bool is_identifier(std::string_view token) {
  return !token.empty() && token.find_first_not_of(word_characters) == std::string_view::npos &&
         token.find('.') == std::string_view::npos && (token[0] < '0' || token[0] > '9');
}

std::optional<std::uint64_t> parse_literal(std::string_view token) {
  const bool hexadecimal = token.starts_with("0x") || token.starts_with("0X");
  token = token.substr(hexadecimal ? 2 : 0);
  token = token.substr(0, token.find_last_not_of("uUlL") + 1);
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(token.data(), token.data() + token.size(), value, hexadecimal ? 16 : 10);
  return error == std::errc() && end == token.data() + token.size() ? std::optional(value)
                                                                    : std::nullopt;
}

void append_bits(std::string& memory, std::uint64_t bits, std::uint64_t bytes) {
  for (std::uint64_t i = 0; i < bytes; ++i, bits >>= 8) {
    memory += static_cast<char>(bits & 0xff);
  }
}

}  // namespace gpuvet::sim
