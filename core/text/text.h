#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuvet {

/// Keeps empty fields, so n separators give n + 1 fields.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string_view first_line(std::string_view text);

/// Nothing unless the whole text is one decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// Nothing unless the whole text is one finite number.
std::optional<double> parse_number(const std::string& text);

/// Orders the numbers in a text by value, so that "cuda-9.2" comes before "cuda-12.0".
bool version_less(const std::string& first, const std::string& second);

/// Such as "1 case" and "3 cases".
std::string count_of(std::size_t count, std::string_view noun);

/// Such as "79.2 GiB".
std::string format_bytes(double bytes);

/// One word for a POSIX shell, quoted only if it needs to be.
std::string shell_quote(std::string_view word);

/// Replaces what drives terminals or breaks XML: invalid UTF-8, U+FFFE, U+FFFF, and control
/// characters other than newline and tab.
std::string printable(std::string_view text);

}  // namespace gpuvet
