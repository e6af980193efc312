#include "sim/scenario/json_field.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

using Json = nlohmann::json;

constexpr int max_depth = 16;

/// Throws std::invalid_argument or Json::exception. The library itself skips a byte order mark.
Json parse_strictly(std::string_view text) {
  std::vector<Json> keys_seen;  // Of each object that is still open.
  return Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_depth) {
      throw std::invalid_argument(fmt::format("nested more than {} deep", max_depth));
    }
    if (event == Json::parse_event_t::object_start) {
      keys_seen.emplace_back();
    } else if (event == Json::parse_event_t::object_end) {
      keys_seen.pop_back();
    } else if (event == Json::parse_event_t::key) {
      const auto& key = value.get_ref<const std::string&>();
      if (!std::exchange(keys_seen.back()[key], true).is_null()) {
        throw std::invalid_argument(fmt::format("the field '{}' is given twice", key));
      }
    }
    return true;
  });
}

}  // namespace

struct JsonField::Node {
  std::shared_ptr<const Json> value;  // Shares ownership of the whole document.
  std::string file;
  std::string path;

  Node child(const Json& inner, std::string inner_path) const {
    return {{value, &inner}, file, std::move(inner_path)};
  }
};

JsonField::JsonField(Node node) : node_(std::make_shared<Node>(std::move(node))) {}

JsonField JsonField::parse(std::string_view text, std::string_view file) {
  try {
    return JsonField({std::make_shared<Json>(parse_strictly(text)), std::string(file), ""});
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // It starts with an identifier in brackets.
    throw UsageError(printable(
        fmt::format("{}: not valid JSON: {}", file, message.substr(message.find(' ') + 1, 200))));
  } catch (const std::invalid_argument& error) {
    throw UsageError(printable(fmt::format("{}: {}", file, error.what())));
  }
}

bool JsonField::is_object() const {
  return node_->value->is_object();
}

bool JsonField::is_list() const {
  return node_->value->is_array();
}

std::optional<JsonField> JsonField::find(const std::string& key) const {
  const Json& value = *node_->value;
  if (!value.is_object()) {
    reject("must be an object");
  }
  if (!value.contains(key)) {
    return std::nullopt;
  }
  return JsonField(node_->child(value[key], node_->path.empty() ? key : node_->path + '.' + key));
}

JsonField JsonField::require(const std::string& key) const {
  std::optional<JsonField> field = find(key);
  if (!field) {
    reject(fmt::format("the field '{}' is missing", key));
  }
  return *std::move(field);
}

void JsonField::allow_only(const std::vector<std::string_view>& keys) const {
  if (!node_->value->is_object()) {
    reject("must be an object");
  }
  for (const auto& [key, value] : node_->value->get_ref<const Json::object_t&>()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      reject(fmt::format("unknown field '{}'; choose from: {}", key,
                         join({keys.begin(), keys.end()}, ", ")));
    }
  }
}

std::vector<JsonField> JsonField::elements(std::size_t max_count) const {
  const Json& value = *node_->value;
  if (!value.is_array() || value.size() > max_count) {
    reject(fmt::format("must be a list of at most {} entries", max_count));
  }
  std::vector<JsonField> fields;
  fields.reserve(value.size());
  for (std::size_t i = 0; i < value.size(); ++i) {
    fields.push_back(JsonField(node_->child(value[i], fmt::format("{}[{}]", node_->path, i))));
  }
  return fields;
}

std::string JsonField::text(std::size_t max_bytes) const {
  const auto* value = node_->value->get_ptr<const std::string*>();
  if (value == nullptr || value->empty() || value->size() > max_bytes ||
      printable(first_line(*value)) != *value) {
    reject(fmt::format("must be one line of text, of 1 to {} bytes", max_bytes));
  }
  return *value;
}

std::int64_t JsonField::integer(std::int64_t lowest, std::int64_t highest) const {
  const Json& value = *node_->value;
  // Tools that hold every number as a double write 3 as 3.0.
  const bool fits = value.is_number_unsigned() ? value.get<std::uint64_t>() <= INT64_MAX
                    : value.is_number_float()  ? std::abs(value.get<double>()) < 0x1p53 &&
                                                    std::fmod(value.get<double>(), 1) == 0
                                              : value.is_number_integer();
  if (!fits || value.get<std::int64_t>() < lowest || value.get<std::int64_t>() > highest) {
    reject(fmt::format("must be a whole number from {} to {}", lowest, highest));
  }
  return value.get<std::int64_t>();
}

double JsonField::number(double lowest, double highest) const {
  const Json& value = *node_->value;
  if (!value.is_number() || value.get<double>() < lowest || value.get<double>() > highest) {
    reject(fmt::format("must be a number from {} to {}", lowest, highest));
  }
  return value.get<double>();
}

bool JsonField::boolean() const {
  if (!node_->value->is_boolean()) {
    reject("must be true or false");
  }
  return node_->value->get<bool>();
}

void JsonField::reject(std::string_view reason) const {
  const std::string place = node_->path.empty() ? node_->file : node_->file + ": " + node_->path;
  throw UsageError(printable(fmt::format("{}: {}", place, reason)));
}

}  // namespace gpuvet::sim
