#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

namespace gpuvet {

/// Keeps fields in the order written, for files that people read and diff.
using Json = nlohmann::ordered_json;

inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_fields = 1000;

struct JsonOptions {
  /// By default, the last of two fields with the same name wins.
  bool reject_duplicate_fields = false;
  /// Reads NaN, Inf and Infinity, which are not standard JSON, as null.
  bool allow_non_finite = false;
  /// Lists with these names, at any depth, are checked for syntax only and read as empty.
  std::vector<std::string_view> skipped_lists;
  /// The top-level list with this name is read as empty. Each of its items is passed to `on_item`
  /// and then freed, so a long list takes little memory.
  std::string_view streamed_list;
  std::function<void(const Json&)> on_item;
  /// Strings and numbers with these names are left out of the streamed items, to save time.
  std::vector<std::string_view> unused_item_fields;
};

/// Accepts the encodings that decode_text() does. Throws UsageError.
Json parse_json(std::string_view bytes, const JsonOptions& options = {});

/// Formats on one line. Invalid UTF-8, which a device name may contain, becomes U+FFFD.
std::string to_line(const Json& json);

/// Formats with indentation. An object or list that holds only scalars stays on one line.
std::string to_document(const Json& json);

}  // namespace gpuvet
