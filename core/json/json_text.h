#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace gpuvet {

/// Keeps fields in the order written, for files that people read and diff.
using Json = nlohmann::ordered_json;

inline constexpr std::size_t max_json_depth = 32;
inline constexpr int max_json_fields = 1000;

/// Without its byte order mark. From UTF-16, what is not ASCII is escaped as JSON does it.
std::string decode_text(std::string_view bytes);

/// Takes UTF-8, or UTF-16 with a byte order mark. Throws UsageError.
Json parse_json(std::string_view text);

/// Bytes that are not UTF-8, which a device's name may hold, become U+FFFD.
std::string to_line(const Json& json);

/// Indented, but with each record of plain values on one line.
std::string to_document(const Json& json);

}  // namespace gpuvet
