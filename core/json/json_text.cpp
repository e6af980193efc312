#include "core/json/json_text.h"

#include <algorithm>

namespace gpuvet {
namespace {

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

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_document(const Json& json) {
  std::string text;
  append_indented(text, json, 0);
  return text + '\n';
}

}  // namespace gpuvet
