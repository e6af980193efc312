#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuvet::sim {

/// Splits PTX or C++ into words, quoted strings and punctuation, skipping comments.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  /// Returns an empty view at the end of the text.
  std::string_view peek() const { return next_; }
  /// Throws BadImage at the end.
  std::string_view take();
  /// Takes the next token only if it is this one.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  /// Takes the tokens up to and including the `close` that matches an `open` just taken.
  void skip_group(std::string_view open, std::string_view close);
  /// Takes the rest of the line, starting at the next token, and returns its original text.
  std::string_view take_line();

  /// Takes any "[N]" that follow, and returns `element_bytes` times each N.
  std::uint64_t take_array_bytes(std::uint64_t element_bytes);

  /// Throws BadImage, with the line's number.
  [[noreturn]] void reject(const std::string& reason) const;

 private:
  void advance(std::size_t from);

  std::string_view text_;
  std::string_view next_;
  std::size_t last_offset_ = 0;
};

bool is_identifier(std::string_view token);

/// Parses a decimal or hexadecimal literal, with or without a suffix such as "u".
std::optional<std::uint64_t> parse_literal(std::string_view token);

/// Appends the low `bytes` bytes of `bits`, in little-endian order.
void append_bits(std::string& memory, std::uint64_t bits, std::uint64_t bytes);

}  // namespace gpuvet::sim
