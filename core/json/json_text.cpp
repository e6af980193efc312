#include "core/json/json_text.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

/// Windows shells redirect into UTF-16. What is not ASCII can only be in a string, so it is
/// escaped.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const unsigned high = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]);
    const unsigned low = static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
    if (high == 0 && low < 0x80) {
      text += static_cast<char>(low);
    } else {
      text += fmt::format("\\u{:02x}{:02x}", high, low);
    }
  }
  return text;
}

/// Before parsing, which takes quadratic time in an object's fields.
void check_limits(std::string_view text) {
  std::vector<int> fields{0};  // Of each open object or list.
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += c == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      fields.push_back(0);
    } else if ((c == ']' || c == '}') && fields.size() > 1) {
      fields.pop_back();
    } else if (c == ':' && ++fields.back() > max_json_fields) {
      throw UsageError(
          fmt::format("an object has more fields than the limit of {}", max_json_fields));
    }
    if (fields.size() - 1 > max_json_depth) {
      throw UsageError(fmt::format("it is nested deeper than the limit of {}", max_json_depth));
    }
  }
}

void append_indented(std::string& text, const Json& json, std::size_t indent) {
  if (json.empty() || std::ranges::none_of(json, &Json::is_structured)) {
    text += to_line(json);
    return;
  }
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    text.append(item == json.begin() ? "\n" : ",\n").append(indent + 2, ' ');
    if (json.is_object()) {
      text.append(to_line(item.key())).append(": ");
    }
    append_indented(text, *item, indent + 2);
  }
  text.append("\n").append(indent, ' ').append(json.is_array() ? "]" : "}");
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  if (is_utf16(bytes)) {
    return from_utf16(bytes, bytes.starts_with('\xfe'));
  }
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return std::string(bytes.substr(bytes.starts_with(mark) ? mark.size() : 0));
}

Json parse_json(std::string_view text) {
  if (is_utf16(text)) {
    return parse_json(decode_text(text));
  }
  if (trim(text).empty()) {
    throw UsageError("it is empty");
  }
  check_limits(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    // Drops the library's "[json.exception...] " tag, and its quotation, which can be long.
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    throw UsageError(fmt::format("it is not valid JSON: {}",
                                 printable(message.substr(0, message.find("; last read")))));
  }
}

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_document(const Json& json) {
  std::string text;
  append_indented(text, json, 0);
  return text + '\n';
}

}  // namespace gpuvet
